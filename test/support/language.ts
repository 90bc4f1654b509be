import { applyEdits, type Edit } from "../../server/src/base/edit";
import assert from "node:assert/strict";
import path from "node:path";
import { complete } from "../../server/src/features/completion";
import { hover } from "../../server/src/features/hover";
import { signatureHelp } from "../../server/src/features/signature-help";
import { builtInsIn } from "../../server/src/host/built-in-kinds";
import { disk } from "../../server/src/host/disk";
import type { Options } from "../../server/src/vela/environment";
import { languageOf } from "../../server/src/workspace/files";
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

const builtIns = builtInsIn(path.resolve(__dirname, "../../dist"));

/** A workspace that has these texts open. A name without an extension gets one by the text's look. */
export function environmentOf(texts: Readonly<Record<string, string>>, options: Options = {}) {
  const workspace = new Workspace(disk, builtIns);
  workspace.setOptions(options);
  const files = Object.entries(texts).map(([name, text]) => {
    const fileName = name.includes(".") ? name : `${name}.${/^apiVersion:/m.test(text) ? "yaml" : "cue"}`;
    return workspace.open(`file:///defs/${fileName}`, text, languageOf(fileName));
  });
  return { workspace, file: files.at(-1)! };
}

/** A text with the cursor `$0`, or several files of which the last has it. */
export type Source = string | { files: Record<string, string>; options?: Options };

export function withOptions(options: Options, marked: string): Source {
  return { files: { open: marked }, options };
}

export function request(source: Source, definitions: string[] = []) {
  const { files, options } = typeof source === "string" ? { files: { open: source }, options: {} } : source;
  const [name, marked] = Object.entries(files).at(-1)!;
  assert.ok(marked.includes("$0"), "The source needs a cursor.");
  const others = Object.fromEntries(definitions.map((text, index) => [`web${index || ""}`, text]));
  const { workspace, file } = environmentOf(
    { ...others, ...files, [name]: marked.replace("$0", "") },
    options,
  );
  return [file, marked.indexOf("$0"), workspace] as const;
}

export function checkCompletion(source: Source, labels: string[], ...definitions: string[]) {
  const found = complete(...request(source, definitions)).map(({ label }) => label);
  assert.deepEqual(found, labels);
}

/** For long lists: these labels are offered in this order, and those are not. */
export function checkOffered(source: Source, offered: string[], withheld: string[] = []) {
  const found = complete(...request(source)).map(({ label }) => label);
  assert.deepEqual(
    [...new Set(found)].filter((label) => offered.includes(label) || withheld.includes(label)),
    offered,
  );
}

function accept(source: Source, label: string, definitions: string[] = []) {
  const [file, offset, environment] = request(source, definitions);
  const completion = complete(file, offset, environment).find((each) => each.label === label);
  assert.ok(completion, `${label} is not offered.`);
  const apply = (text: string, edit?: Edit) =>
    edit ? text.slice(0, edit.span.start) + edit.text + text.slice(edit.span.end) : text;
  const completed = apply(file.source.text, completion);
  return {
    line: completed.slice(completed.lastIndexOf("\n", offset - 1) + 1).split("\n")[0],
    text: apply(completed, completion.importEdit),
  };
}

/** Checks the cursor's line, without its indentation, after accepting a completion. */
export function checkAccepted(source: Source, label: string, line: string, ...definitions: string[]) {
  assert.equal(accept(source, label, definitions).line.trimStart(), line);
}

/** Checks the whole file after accepting a completion. */
export function checkFileAccepted(source: Source, label: string, text: string) {
  assert.equal(accept(source, label).text, text);
}

/** Checks the whole file with the snippet of a completion, tab stops and all. */
export function checkSnippet(source: Source, label: string, text: string) {
  const [file, offset, environment] = request(source);
  const completion = complete(file, offset, environment).find((each) => each.label === label);
  assert.ok(completion, `${label} is not offered.`);
  const edit = { span: completion.span, text: completion.snippet ?? completion.text };
  assert.equal(applyEdits(file.source.text, [edit]), text);
}

/** Checks the active signature, in which the active parameter is «marked». */
export function checkSignature(source: Source, expected: string | undefined) {
  const help = signatureHelp(...request(source));
  const signature = help?.signatures[help.activeSignature];
  const parameter = signature?.parameters[help!.activeParameter];
  assert.equal(parameter ? signature.label.replace(parameter, "«$&»") : signature?.label, expected);
}

/** For long hovers: each of these texts is shown. */
export function checkHoverHas(source: Source, ...texts: string[]) {
  const markdown = hover(...request(source))?.markdown ?? "";
  for (const text of texts) assert.ok(markdown.includes(text), `${text} is not in:\n${markdown}`);
}

/** Checks the word that is underlined and the lines that are shown for it; no word means no hover. */
export function checkHover(source: Source, expected: string[], ...definitions: string[]) {
  const [file, offset, catalog] = request(source, definitions);
  const found = hover(file, offset, catalog);
  const shown = found && [
    file.source.text.slice(found.span.start, found.span.end),
    ...found.markdown.split(/\n+/),
  ];
  assert.deepEqual(shown ?? [], expected);
}
