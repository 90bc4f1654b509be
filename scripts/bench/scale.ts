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
  const rows = await withWorks(setting, 10, (few) => withWorks(setting, 1000, (many) => compare(few, many)));
  const check = (size: number): (() => number) =>
    timer(setting, [...velaLs, "check", "--json", workspaceOf(setting, size)], '"diagnostics":[]', 2 * size);
  const [small] = race(1, check(100), undefined);
  return [
    ...rows,
    {
      work: "With 1,000 of each: a full check",
      ours: check(1000)(),
      against: { name: "with 100", value: small },
      target: 12,
    },
  ];
}

type Work = readonly [name: string, edit: () => void, request: () => Promise<void>];

/** The two servers take turns, because the machine's speed drifts. */
async function compare(few: readonly Work[], many: readonly Work[]): Promise<Row[]> {
  const rows: Row[] = [];
  for (const [index, large] of many.entries()) {
    const small = few[index] ?? large;
    const [ours, theirs]: [number[], number[]] = [[], []];
    for (let round = 0; round < 200; round++) {
      theirs.push(await afterEdit(small));
      ours.push(await afterEdit(large));
    }
    rows.push({
      work: `With 1,000 of each: ${large[0]}`,
      ours: median(ours.slice(100)),
      against: { name: "with 10", value: median(theirs.slice(100)) },
      target: noise,
    });
  }
  return rows;
}

/** So nothing is answered from the last time. */
function afterEdit([, edit, request]: Work): Promise<number> {
  edit();
  return timed(request);
}

function withWorks(
  setting: Setting,
  size: number,
  use: (works: readonly Work[]) => Promise<Row[]>,
): Promise<Row[]> {
  const folder = workspaceOf(setting, size);
  return withEditor(setting, ourServer, folder, async (editor) => {
    const definition = editor.open(path.join(folder, "definitions/web-7.cue"));
    const application = editor.open(path.join(folder, "applications/shop-7.yaml"));
    let edits = 0;
    const editDefinition = (): void => definition.edit("*80", " ", String(++edits));
    const editApplication = (): void => application.edit("nginx:", "\n", String(++edits));
    const works: Work[] = [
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
    return use(works);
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
