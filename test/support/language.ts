import assert from "node:assert/strict";
import { complete } from "../../server/src/features/completion";
import { hover } from "../../server/src/features/hover";
import { disk } from "../../server/src/host/disk";
import { Workspace } from "../../server/src/workspace/workspace";

/** A CUE file that defines `web` with this template. */
export function definition(template: string, type = "component", metadata = "") {
  return `web: {\n\ttype: "${type}"\n\t${metadata}\n}\ntemplate: {\n${indented(template, "\t")}\n}\n`;
}

export function yamlDefinition(spec: string) {
  return `apiVersion: core.oam.dev/v1beta1\nkind: ComponentDefinition\nmetadata:\n  name: web\nspec:\n${indented(spec, "  ")}\n`;
}

export function application(spec: string) {
  return `apiVersion: core.oam.dev/v1beta1\nkind: Application\nmetadata:\n  name: shop\nspec:\n${indented(spec, "  ")}\n`;
}

/** An Application with one `web` component that has these properties. */
export function properties(lines: string) {
  return application(
    `components:\n  - name: a\n    type: web\n    properties:\n${indented(lines, "      ")}`,
  );
}

function indented(text: string, indent: string) {
  return text.replace(/^\n/, "").replace(/^/gm, indent);
}

/** A workspace that has these texts open, each as CUE or YAML by its look. */
export function environmentOf(texts: Readonly<Record<string, string>>) {
  const workspace = new Workspace(disk);
  const files = Object.entries(texts).map(([name, text]) => {
    const language = /^apiVersion:/m.test(text) ? "yaml" : "cue";
    return workspace.open(`file:///defs/${name}.${language}`, text, language);
  });
  return { workspace, file: files.at(-1)! };
}

function request(marked: string, definitions: string[]) {
  assert.ok(marked.includes("$0"), "The source needs a cursor.");
  const others = Object.fromEntries(definitions.map((text, index) => [`web${index || ""}`, text]));
  const { workspace, file } = environmentOf({ ...others, open: marked.replace("$0", "") });
  return [file, marked.indexOf("$0"), workspace] as const;
}

export function checkCompletion(marked: string, labels: string[], ...definitions: string[]) {
  const found = complete(...request(marked, definitions)).map(({ label }) => label);
  assert.deepEqual(found, labels);
}

/** Checks the cursor's line, without its indentation, after accepting a completion. */
export function checkAccepted(marked: string, label: string, line: string, ...definitions: string[]) {
  const [file, offset, catalog] = request(marked, definitions);
  const completion = complete(file, offset, catalog).find((each) => each.label === label);
  assert.ok(completion, `${label} is not offered.`);
  const { text } = file.source;
  const edited = text.slice(0, completion.span.start) + completion.text + text.slice(completion.span.end);
  assert.equal(
    edited
      .slice(text.lastIndexOf("\n", offset - 1) + 1)
      .split("\n")[0]
      .trimStart(),
    line,
  );
}

/** Checks the word that is underlined and the lines that are shown for it; no word means no hover. */
export function checkHover(marked: string, expected: string[], ...definitions: string[]) {
  const [file, offset, catalog] = request(marked, definitions);
  const found = hover(file, offset, catalog);
  const shown = found && [
    file.source.text.slice(found.span.start, found.span.end),
    ...found.markdown.split(/\n+/),
  ];
  assert.deepEqual(shown ?? [], expected);
}
