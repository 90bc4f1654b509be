/** From an edit to the new preview of `doc-gateway.yaml`, against a dry run. */
import { readFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { dryRun, gatewayApplication } from "./commands";
import { ourServer, type Tab, withEditor } from "./editor";
import { timer } from "./processes";
import { median, type Row, timed } from "./report";
import { builtIns, type Setting } from "./setting";

export async function preview(setting: Setting): Promise<Row[]> {
  const folder = setting.folderOf([
    ["app.yaml", readFileSync(gatewayApplication, "utf8")],
    ...["webservice.cue", "gateway.cue"].map(
      (name) => [`definitions/${name}`, readFileSync(path.join(builtIns, name), "utf8")] as const,
    ),
  ]);
  const [file, definitions] = [path.join(folder, "app.yaml"), path.join(folder, "definitions")];
  const { vela } = setting;
  const peer = vela ? timer(setting, dryRun(vela, file, definitions), "kind: Ingress") : undefined;

  return withEditor(setting, ourServer, folder, async (editor) => {
    const application = editor.open(file);
    async function edits(work: string, tab: Tab, place: string, until: string): Promise<Row> {
      const [ours, theirs]: [number[], number[]] = [[], []];
      for (let round = 0; round < 60; round++) {
        await tab.checked();
        // The two take turns, because the machine's speed drifts.
        if (peer && round % 4 === 0) theirs.push(peer());
        await sleep(100);
        const text = `-${round}x`;
        tab.edit(place, until, text);
        ours.push(await timed(() => application.preview(`${place}${text}`)));
      }
      const against = { name: "`vela dry-run`", value: peer && median(theirs) };
      return { work, ours: median(ours), against, target: 1 / 8 };
    }
    const own = await edits(
      "From an edit of an Application to its preview",
      application,
      "image: oamdev/hello-world",
      "\n",
    );
    const webservice = editor.open(path.join(definitions, "webservice.cue"));
    return [
      own,
      await edits("The same, from an edit of `webservice.cue`", webservice, "app.oam.dev/component", '"'),
    ];
  });
}
