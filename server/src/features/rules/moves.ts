/** Edits that move or remove whole declarations. */
import type { Edit } from "../../base/edit";
import type { Span } from "../../base/span";
import type { Decl, StructLiteral } from "../../cue/syntax/ast";
import { isFirstOnLine, lineBefore, marginAt } from "../margins";

/** Takes the comma along, and the whole line if nothing else stands on it. */
export function removal(text: string, { start, end }: Span): Edit {
  const before = lineBefore(text, start);
  const after = /^[ \t]*,?[ \t]*(?:(?:\/\/.*)?\r?\n)?/.exec(text.slice(end))?.[0] ?? "";
  const isAlone = before.trim() === "" && after.endsWith("\n");
  const comma = /^[ \t]*,[ \t]*/.exec(after)?.[0] ?? "";
  const span = isAlone
    ? { start: start - before.length, end: end + after.length }
    : { start, end: end + comma.length };
  return { span, text: "" };
}

/** To the start of a struct, one level deeper, with its comments. There are none if it has no braces. */
export function moveInto(text: string, declaration: Decl, { inside }: StructLiteral): Edit[] | undefined {
  if (inside === undefined) return undefined;
  const margin = marginAt(text, inside.start);
  const { start } = (declaration.kind === "field" && declaration.doc[0]) || declaration;
  const [, comment = ""] = /^(?:[ \t]*,)?([ \t]*\/\/.*)/.exec(text.slice(declaration.end)) ?? [];
  const moved = (text.slice(start, declaration.end) + (isFirstOnLine(text, start) ? comment : ""))
    .replaceAll("\r", "")
    .replace(/\n(?!\n)/g, "\n\t");
  const closing = /^[ \t]*\r?\n/.test(text.slice(inside.start)) ? "" : `\n${margin}`;
  const at = { start: inside.start, end: inside.start };
  return [
    removal(text, { start, end: declaration.end }),
    { span: at, text: `\n${margin}\t${moved}${closing}` },
  ];
}
