/** The quick fix that turns a diagnostic off with a comment. */
import type { Edit } from "../base/edit";
import type { Fix } from "../base/problem";
import { type Span, touches } from "../base/span";
import { pathTo } from "../cue/syntax/tree";
import { type Cursor, cursorAt, type Unit } from "../vela/analysis/unit";
import type { Environment } from "../vela/environment";
import type { VelaFile } from "../vela/model";
import { lineStart } from "../yaml/lines";
import { nodeAt, pathAt } from "../yaml/navigate";
import { readComments } from "../yaml/read";
import { marginAt } from "./margins";

/** At the end of its line where that is safe: above a parameter it may join the description. */
export function silencing(
  file: VelaFile,
  code: string,
  offset: number,
  environment: Environment,
): Fix | undefined {
  const cursor = cursorAt(file, offset, environment);
  const edit = cursor ? silencingInCode(file, cursor, code) : silencingInYaml(file, code, offset);
  return edit && { title: `Turn off ${code} on this line`, edits: [edit] };
}

/** Only where the line of code ends with the file's line, and outside any string. */
function silencingInCode(file: VelaFile, { unit, offset }: Cursor, code: string): Edit | undefined {
  const { text } = unit.code;
  const end = offset + restOfLine(text, offset).length;
  const isInString = pathTo(unit.syntax, end).some(
    (node) => (node.kind === "string" || node.kind === "interpolation") && end < node.end,
  );
  const endsLine = /^(\r?\n|$)/.test(
    file.source.text.slice(unit.code.locate({ start: end - 1, end }).span.end),
  );
  if (!endsLine || isInString) return undefined;
  const edit = opensFragileStruct(unit, offset)
    ? directiveAbove(unit, offset, code)
    : directiveEdit(text, unit.syntax.comments, offset, "//", code);
  return edit && unit.code.editInFile(edit);
}

/** KubeVela's formatter breaks the code, or loses a `+patchKey`, over a comment after `*{` or `[for x in y {`. */
function opensFragileStruct({ code: { text }, syntax }: Unit, offset: number): boolean {
  const rest = restOfLine(text, offset).trimEnd();
  const [holder, parent] = pathTo(syntax, offset + rest.length).slice(-3, -1);
  const isFragile = parent?.kind === "unary" || (parent?.kind === "comprehension" && holder?.kind === "list");
  return rest.endsWith("{") && isFragile;
}

/** Above the field that starts the line. A parameter's description is all of its comment, or what follows `+usage`. */
function directiveAbove(unit: Unit, offset: number, code: string): Edit | undefined {
  const { text } = unit.code;
  const margin = marginAt(text, offset);
  const first = lineStart(text, offset) + margin.length;
  const field = pathTo(unit.syntax, first + 1).find((node) => node.kind === "field" && node.start === first);
  if (field?.kind !== "field") return undefined;
  const mayBeParameter = field.value.kind !== "list";
  if (mayBeParameter && !field.doc.some((each) => each.text.includes("+usage="))) return undefined;
  const { start } = field.doc[0] ?? field;
  return { span: { start, end: start }, text: `// vela-ls: ${code}=off\n${margin}` };
}

/** Only where a comment changes nothing: not in JSON, and not inside a text of several lines. */
function silencingInYaml(
  { source, applications, referables }: VelaFile,
  code: string,
  offset: number,
): Edit | undefined {
  const { text } = source;
  const nodes = [...applications.map(({ form }) => form.node), ...referables.map(({ node }) => node)];
  const root = nodes.find(({ location }) => touches(location.span, offset));
  const end = offset + restOfLine(text, offset).length;
  if (root === undefined || text[root.location.span.start] === "{") return undefined;
  const last = nodeAt(root, ...pathAt(root, end));
  if (last?.kind === "scalar" && text.slice(last.location.span.start, last.location.span.end).includes("\n"))
    return undefined;
  return directiveEdit(text, text.includes("vela-ls") ? readComments(source) : [], offset, "#", code);
}

/** Extends the line's `vela-ls:` comment, before its reason, or else starts one. */
function directiveEdit(
  text: string,
  comments: readonly Span[],
  offset: number,
  opener: "//" | "#",
  code: string,
): Edit {
  const end = offset + restOfLine(text, offset).length;
  const start = comments.find((each) => each.start < end && offset < each.end)?.start ?? end;
  const existing = new RegExp(String.raw`${opener}\s*vela-ls:.*?(?=\s--|$)`).exec(text.slice(start, end));
  const at = existing ? start + existing.index + existing[0].length : end;
  const addition = existing ? `, ${code}=off` : ` ${opener} vela-ls: ${code}=off`;
  return { span: { start: at, end: at }, text: addition };
}

function restOfLine(text: string, offset: number): string {
  return /^[^\r\n]*/.exec(text.slice(offset))?.[0] ?? "";
}
