/** A workspace of 1,000 definitions and 1,000 Applications, against smaller ones of the same make. */
import { readFileSync } from "node:fs";
import path from "node:path";
import { ourServer, withEditor } from "./editor";
import { race, timer } from "./processes";
import { median, type Row, timed } from "./report";
import { root, type Setting, velaLs } from "./setting";

/** Two medians of one workload differ by this much, at these fractions of a millisecond. */
const noise = 1.25;

export async function scale(setting: Setting): Promise<Row[]> {
  const [few, many] = [await interact(setting, 10), await interact(setting, 1000)];
  const check = (size: number): (() => number) =>
    timer(setting, [...velaLs, "check", "--json", workspaceOf(setting, size)], '"diagnostics":[]', 2 * size);
  const [small] = race(1, check(100), undefined);
  return [
    ...[...many].map(([work, ours]) => ({
      work: `With 1,000 of each: ${work}`,
      ours,
      against: { name: "with 10", value: few.get(work) },
      target: noise,
    })),
    {
      work: "With 1,000 of each: a full check",
      ours: check(1000)(),
      against: { name: "with 100", value: small },
      target: 12,
    },
  ];
}

/** Each request follows an edit of its file, so nothing is answered from the last time. */
function interact(setting: Setting, size: number): Promise<Map<string, number>> {
  const folder = workspaceOf(setting, size);
  return withEditor(setting, ourServer, folder, async (editor) => {
    const definition = editor.open(path.join(folder, "definitions/web-7.cue"));
    const application = editor.open(path.join(folder, "applications/shop-7.yaml"));
    let edits = 0;
    const editDefinition = (): void => definition.edit("*80", " ", String(++edits));
    const editApplication = (): void => application.edit("nginx:", "\n", String(++edits));
    const works: [string, () => void, () => Promise<void>][] = [
      ["hover in a definition", editDefinition, () => definition.hover("image: parameter.ima")],
      [
        "completion in a definition",
        editDefinition,
        () => definition.complete("image: parameter.i", "image"),
      ],
      ["hover in an Application", editApplication, () => application.hover("  ima")],
      ["completion in an Application", editApplication, () => application.complete("  ima", "image")],
      ["completion of a type", editApplication, () => application.complete("type: web-7", "web-7")],
      [
        "from an edit of a definition to its user's preview",
        editDefinition,
        () => application.preview("nginx:"),
      ],
    ];
    await application.checked();
    const medians = new Map<string, number>();
    for (const [work, edit, request] of works) {
      const samples = [];
      for (let round = 0; round < 200; round++) {
        edit();
        samples.push(await timed(request));
      }
      medians.set(work, median(samples.slice(100)));
    }
    return medians;
  });
}

/** No two files are alike, so no result serves twice. */
function workspaceOf(setting: Setting, size: number): string {
  const web = readFileSync(path.join(root, "examples/definitions/web.cue"), "utf8");
  return setting.folderOf(
    Array.from({ length: size }, (_, index): [string, string][] => [
      [
        `definitions/web-${index}.cue`,
        web
          .replace(/^web:/m, `"web-${index}":`)
          .replace("*2 ", `*${index + 1} `)
          .replace("pods ready", `${index}`),
      ],
      [`applications/shop-${index}.yaml`, applicationOf(index)],
    ]).flat(),
  );
}

function applicationOf(index: number): string {
  return `apiVersion: core.oam.dev/v1beta1
kind: Application
metadata:
  name: shop-${index}
spec:
  components:
    - name: front
      type: web-${index}
      properties:
        image: nginx:${index}
`;
}
