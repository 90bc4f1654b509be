/** Hover and completion in `webservice.cue`, against `cue lsp`. */
import { readFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ourServer, withEditor } from "./editor";
import { median, percentile, type Row, timed } from "./report";
import { builtIns, type Command, type Setting } from "./setting";

const [hoverPlace, completionPlace] = ["image: parameter.ima", "image: parameter.i"];
const rounds = 300;

/** A quick typist's pause between keys. It is longer than the one after which our diagnostics start. */
const pause = 80;

type Samples = Record<"Hover after an edit" | "Hover" | "Completion", number[]>;

export async function typing(setting: Setting): Promise<Row[]> {
  const ours = await type(setting, ourServer);
  const theirs = setting.cue ? await type(setting, [setting.cue, "lsp"]) : undefined;
  return (["Hover", "Completion", "Hover after an edit"] as const).map((work) => ({
    work: `${work}, 95th percentile`,
    ours: percentile(ours[work], 95),
    against: { name: "`cue lsp`", value: theirs && percentile(theirs[work], 95) },
    target: 1,
  }));
}

/** Each edit changes what the template renders. Our server is asked for that preview, and evaluates meanwhile. */
function type(setting: Setting, server: Command): Promise<Samples> {
  const folder = webserviceFolder(setting);
  return withEditor(setting, server, folder, async (editor) => {
    const tab = editor.open(path.join(folder, "webservice.cue"));
    const samples: Samples = { "Hover after an edit": [], Hover: [], Completion: [] };
    let pending: Promise<unknown> | undefined;
    for (let round = 0; round < rounds; round++) {
      samples["Hover after an edit"].push(
        await timed(() => {
          tab.edit('"app.oam.dev/name', '"', String(round));
          return tab.hover(hoverPlace);
        }),
      );
      // As in the extension, a preview is asked for again only when the last has come.
      if (server === ourServer) pending ??= tab.preview("kind: Deployment").then(() => (pending = undefined));
      // The two requests come at all phases of the evaluation.
      const delay = (round * 7) % pause;
      await sleep(delay);
      samples.Hover.push(await timed(() => tab.hover(hoverPlace)));
      samples.Completion.push(await timed(() => tab.complete(completionPlace, "image")));
      await sleep(pause - delay);
    }
    await pending;
    return samples;
  });
}

/** From the start of the process. A hover that waited for the engine could not beat the first preview. */
export async function firstHover(setting: Setting): Promise<Row[]> {
  const folder = webserviceFolder(setting);
  const [hovers, previews]: [number[], number[]] = [[], []];
  for (let run = 0; run < 7; run++) {
    const start = performance.now();
    await withEditor(setting, ourServer, folder, async (editor) => {
      const tab = editor.open(path.join(folder, "webservice.cue"));
      await Promise.all([
        tab.preview("kind: Deployment").then(() => previews.push(performance.now() - start)),
        tab.hover(hoverPlace).then(() => hovers.push(performance.now() - start)),
      ]);
    });
  }
  const against = { name: "the first preview", value: median(previews) };
  return [
    { work: "From starting the server to the first hover", ours: median(hovers), against, target: 0.5 },
  ];
}

function webserviceFolder(setting: Setting): string {
  return setting.folderOf([["webservice.cue", readFileSync(path.join(builtIns, "webservice.cue"), "utf8")]]);
}
