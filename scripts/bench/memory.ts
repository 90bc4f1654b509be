/** The server's resident memory, engine included, with the corpus as its workspace. */
import { readdirSync } from "node:fs";
import path from "node:path";
import { ourServer, type Tab, withEditor } from "./editor";
import { median, type Row } from "./report";
import { corpus, type Setting } from "./setting";

const edits = 10_000;

export function memory(setting: Setting): Promise<Row[]> {
  return withEditor(setting, ourServer, corpus, async (editor) => {
    const files = ["definitions/1.11/webservice.cue", "applications/1.11/doc-gateway.yaml"] as const;
    const open = (name: string): Tab => editor.open(path.join(corpus, name));
    const [definition, application] = [open(files[0]), open(files[1])];
    const samples = [];
    // Bursts of five keys with a hover after each. Then the preview, and at times the diagnostics, catch up.
    for (let edit = 0; edit < edits; edit++) {
      const isInDefinition = edit % 100 < 50;
      const tab = isInDefinition ? definition : application;
      if (isInDefinition) tab.edit('"app.oam.dev/name', '"', String(edit));
      else tab.edit("oamdev/hello-world", "\n", `:${edit}`);
      await tab.hover(isInDefinition ? "image: parameter.ima" : "  ima");
      if (edit % 5 === 4) await tab.preview("kind: Deployment");
      if (edit % 50 === 49) {
        await tab.checked();
        samples.push(editor.megabytes());
      }
    }
    const others = readdirSync(corpus, { recursive: true, encoding: "utf8" })
      .filter((name) => /\.(cue|yaml)$/.test(name) && !files.some((each) => path.normalize(each) === name))
      .map(open);
    for (const tab of others) await tab.checked();

    const fifth = samples.length / 5;
    const [early, late] = [median(samples.slice(fifth, 2 * fifth)), median(samples.slice(-fifth))];
    const limit = { unit: "MB", against: { name: "the limit", value: 300 }, target: 1 } as const;
    return [
      {
        work: "Memory with the corpus as workspace, at its highest over 10,000 edits",
        ours: Math.max(...samples),
        ...limit,
      },
      {
        work: "Memory over the last 2,000 of those",
        ours: late,
        unit: "MB",
        against: { name: "edits 2,000 to 4,000", value: early },
        target: 1.05,
      },
      {
        work: `Memory after all its ${others.length + files.length} files are opened too`,
        ours: editor.megabytes(),
        ...limit,
      },
    ];
  });
}
