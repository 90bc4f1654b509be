import type { CST } from "yaml";
import type { Spelling } from "../base/mapped-text";
import type { Span } from "../base/span";
import { type Line, linesOf } from "./lines";

/** A span of the source that is kept as it stands, or what an escape or a line break turns into. */
export type Part = Span | string;

/**
 * The string of a scalar, in the form that `MappedText.assemble` takes. The parser gives the string too, but
 * not where its characters came from.
 */
export function scalarParts(text: string, token: CST.FlowScalar | CST.BlockScalar): Part[] {
  if (token.type === "block-scalar") return blockParts(text, token);
  const start = token.offset;
  const end = start + token.source.length;
  if (token.type === "scalar") return flowParts(text, { start, end }, plainSpecials);
  const inner = { start: start + 1, end: isUnclosed(token) ? end : end - 1 };
  return flowParts(text, inner, token.type === "single-quoted-scalar" ? singleSpecials : doubleSpecials);
}

/** How to write more text into a scalar. Where lines fold, a comment would swallow those after it. */
export function scalarSpelling(text: string, token: CST.FlowScalar | CST.BlockScalar): Spelling {
  if (token.type === "double-quoted-scalar") return (more) => JSON.stringify(more).slice(1, -1);
  if (token.type === "block-scalar") {
    const { header, indent } = blockLayout(text, token);
    if (header.startsWith("|")) return (more) => more.replaceAll("\n", `\n${" ".repeat(indent)}`);
  }
  const unsafe = token.type === "scalar" ? /\n|\/\/|: | #|[,[\]{}]/ : /\n|\/\//;
  const isSingleQuoted = token.type === "single-quoted-scalar";
  return (more) => (unsafe.test(more) ? undefined : isSingleQuoted ? more.replaceAll("'", "''") : more);
}

export function joinParts(text: string, parts: readonly Part[]): string {
  return parts.map((part) => (typeof part === "string" ? part : text.slice(part.start, part.end))).join("");
}

function isUnclosed({ type, source }: CST.FlowScalar): boolean {
  return type.endsWith("quoted-scalar") && (source.length === 1 || source.at(-1) !== source[0]);
}

const lineBreaks = String.raw`(?<![ \t])[ \t]+\r?\n[ \t\r\n]*|\r?\n[ \t\r\n]*`;
const escape = String.raw`\\(?:\r?\n[ \t\r\n]*|x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|.)`;
const plainSpecials = new RegExp(lineBreaks, "g");
const singleSpecials = new RegExp(`''|${lineBreaks}`, "g");
const doubleSpecials = new RegExp(String.raw`${escape}|(?<=\\[ \t])[ \t]+\r?\n[ \t\r\n]*|${lineBreaks}`, "g");

function flowParts(text: string, span: Span, specials: RegExp): Part[] {
  const parts: Part[] = [];
  let start = span.start;
  for (const match of text.slice(span.start, span.end).matchAll(specials)) {
    const end = span.start + match.index;
    parts.push({ start, end }, decodeSpecial(match[0]));
    start = end + match[0].length;
  }
  parts.push({ start, end: span.end });
  return parts;
}

const escapedCharacters: Readonly<Record<string, string>> = {
  0: "\0",
  a: "\x07",
  b: "\b",
  t: "\t",
  n: "\n",
  v: "\v",
  f: "\f",
  r: "\r",
  e: "\x1b",
  N: "\x85",
  _: "\xa0",
  L: "\u2028",
  P: "\u2029",
};

function decodeSpecial(special: string): string {
  if (special === "''") return "'";
  const breaks = special.split("\n").length - 1;
  if (breaks === 1 && !special.startsWith("\\")) return " ";
  if (breaks > 0) return "\n".repeat(breaks - 1);
  if (special.length === 2) return escapedCharacters[special.charAt(1)] ?? special.charAt(1);
  const code = parseInt(special.slice(2), 16);
  return code <= 0x10ffff ? String.fromCodePoint(code) : special;
}

function blockLayout(
  text: string,
  token: CST.BlockScalar,
): { header: string; lines: Line[]; indent: number } {
  const props = token.props.map((prop) => ("source" in prop ? prop.source : ""));
  const header = props[0] ?? "";
  const lines = blockLines(text, token.offset + props.join("").length, token.source.length);
  const indicator = /[1-9]/.exec(header);
  const indent = indicator ? token.indent + Number(indicator[0]) : detectIndent(lines, token.indent);
  return { header, lines, indent };
}

function blockParts(text: string, token: CST.BlockScalar): Part[] {
  const { header, lines, indent } = blockLayout(text, token);
  const hasContent = (line: Line): boolean => line.text.length > Math.min(indent, line.indent);
  const folds = (line?: Line): boolean =>
    header.startsWith(">") && line !== undefined && /[^ \t]/.test(line.text.charAt(indent));

  const last = lines.findLastIndex(hasContent);
  const parts: Part[] = [];
  for (const [index, line] of lines.entries()) {
    const content = { start: line.start + Math.min(indent, line.indent), end: line.end };
    const lineBreak = line.next > line.end ? "\n" : "";
    if (index < last) {
      let next = index + 1;
      while (folds(line) && next < last && !hasContent(lines[next] ?? line)) next++;
      const isFolded = folds(line) && folds(lines[next]);
      parts.push(content, !isFolded ? "\n" : next === index + 1 ? " " : "");
    } else if (header.includes("+")) {
      if (lineBreak || line.indent >= indent) parts.push(content, lineBreak);
    } else if (index === last) {
      parts.push(content, header.includes("-") ? "" : lineBreak);
    } else if (line.indent >= indent) {
      // A blank line at the end adds no text, but whoever is about to type there is inside the block.
      parts.push(content);
    }
  }
  const headerEnd = token.offset + header.length;
  return parts.length > 0 ? parts : [{ start: headerEnd, end: headerEnd }];
}

/** The lines of a block, with the blank ones after it that the parser leaves out. */
function blockLines(text: string, start: number, length: number): Line[] {
  const blanks = /[ \r\n]*(?:\n|$)|/y;
  blanks.lastIndex = start + length;
  return linesOf(text, { start, end: start + length + (blanks.exec(text)?.[0].length ?? 0) });
}

function detectIndent(lines: readonly Line[], parentIndent: number): number {
  const first = lines.find((line) => line.indent < line.text.length);
  return first?.indent ?? lines.reduce((most, line) => Math.max(most, line.indent), parentIndent + 1);
}
