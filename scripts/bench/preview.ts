/** From an edit to the new preview of `doc-gateway.yaml`, against a dry run. */
import { readFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { dryRun, gatewayApplication } from "./commands";
import { ourServer, type Tab, withEditor } from "./editor";
import { race, timer } from "./processes";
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
  const value = vela
    ? race(9, timer(setting, dryRun(vela, file, definitions), "kind: Ingress"), undefined)[0]
    : undefined;
  const against = { name: "`vela dry-run`", value };

  return withEditor(setting, ourServer, folder, async (editor) => {
    const application = editor.open(file);
    async function edits(tab: Tab, place: string, until: string): Promise<number> {
      const samples = [];
      for (let round = 0; round < 60; round++) {
        await tab.checked();
        await sleep(100);
        const text = `-${round}x`;
        tab.edit(place, until, text);
        samples.push(await timed(() => application.preview(`${place}${text}`)));
      }
      return median(samples);
    }
    const own = await edits(application, "image: oamdev/hello-world", "\n");
    const webservice = editor.open(path.join(definitions, "webservice.cue"));
    const used = await edits(webservice, "app.oam.dev/component", '"');
    return [
      { work: "From an edit of an Application to its preview", ours: own, against, target: 1 / 8 },
      { work: "The same, from an edit of `webservice.cue`", ours: used, against, target: 1 / 8 },
    ];
  });
}
