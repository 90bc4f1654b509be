import type { ErrorCode, YAMLError } from "yaml";
import type { MappedText } from "../base/mapped-text";
import { type Problem, problem } from "../base/problem";
import type { Span } from "../base/span";
import { lineEnd, linesOf, lineStart } from "./lines";
import { type Token, tokensOf } from "./tokens";

/** The characters that YAML allows only as escapes. */
// eslint-disable-next-line no-control-regex
export const unprintable = /[\0-\x08\v\f\x0e-\x1f\x7f-\x84\x86-\x9f\ufffe\uffff]/g;

const maxErrors = 100;

const misaligned = "This line is not indented like the lines that it belongs with.";
const tabAsIndent = "YAML is indented with spaces, not tabs.";

/** After these the parser still knows where it is. */
const localCodes = new Set<ErrorCode>(["BAD_DQ_ESCAPE", "BAD_SCALAR_START"]);

export function syntaxError(source: MappedText, span: Span, message: string): Problem {
  return problem("error", "syntax-error", source.locate(span), message);
}

/** The parser's errors in plain words, without those that only follow from an earlier one. */
export function describeErrors(source: MappedText, errors: readonly YAMLError[]): Problem[] {
  const { text } = source;
  const problems: Problem[] = [];
  let fault: { indent: number; lastError: number } | undefined;
  for (const error of errors.toSorted((a, b) => a.pos[0] - b.pos[0])) {
    if (problems.length === maxErrors) break;
    const [offset] = error.pos;
    const isFollowUp =
      fault && !hasOutdentedLine(text, { start: fault.lastError, end: offset }, fault.indent);
    if (fault && isFollowUp) {
      fault.lastError = offset;
      continue;
    }
    const { span, message } = describe(text, error);
    problems.push(syntaxError(source, span, message));
    const indent = text.slice(lineStart(text, offset)).search(/[^ ]|$/);
    fault = localCodes.has(error.code) ? undefined : { indent, lastError: offset };
  }
  return problems;
}

/** A line further out than a fault, and with no error, shows that the parser has found its way again. */
function hasOutdentedLine(text: string, between: Span, indent: number): boolean {
  return linesOf(text, between)
    .slice(1, -1)
    .some((line) => line.indent < Math.max(indent, 1) && /^ *[^\s#]/.test(line.text));
}

function describe(
  text: string,
  { code, message, pos: [start, end] }: YAMLError,
): { span: Span; message: string } {
  const before = text.slice(lineStart(text, start), start);
  const line = textOfLine(text, start);
  if (code === "BAD_DQ_ESCAPE") {
    const advice = "YAML has no such escape. Write a backslash as `\\\\`, or use single quotes.";
    return { span: { start, end: start + 2 }, message: advice };
  }
  if (code === "BAD_SCALAR_START") {
    return { span: { start, end }, message: `A value that starts with \`${text[start]}\` must be quoted.` };
  }
  if (code === "TAB_AS_INDENT" || /^ *\t/.test(text.slice(lineStart(text, start), line.end))) {
    return { span: line, message: tabAsIndent };
  }
  if (code === "BLOCK_AS_IMPLICIT_KEY" && !text.slice(start, line.end).includes(":")) {
    const span = textOfLine(text, Math.max(start, text.indexOf(":", start)));
    return { span, message: "This line is indented too far: the key above it already has a value." };
  }
  const span = { start, end: Math.max(start, Math.min(end, line.end)) };
  if (code === "BLOCK_IN_FLOW" || /^Missing [,:]/.test(message))
    return { span, message: "A comma is missing." };
  if (code === "BAD_ALIAS") return { span, message: `Expected a name, or quotes around this value.` };
  if (before.trim() === "" && !/^[\]},]/.test(text.charAt(line.start)))
    return { span: line, message: misaligned };
  if (code === "UNEXPECTED_TOKEN")
    return { span, message: `Unexpected \`${text.slice(span.start, span.end)}\`.` };
  return { span, message: `${message}.` };
}

function textOfLine(text: string, offset: number): Span {
  const end = lineEnd(text, offset);
  return { start: end - text.slice(lineStart(text, offset), end).trimStart().length, end };
}

/** Only the first, since a binary file is full of them. */
export function unprintableCharacter(source: MappedText): Problem | undefined {
  const start = source.text.search(unprintable);
  if (start < 0) return undefined;
  const code = source.text.charCodeAt(start).toString(16).toUpperCase().padStart(4, "0");
  const message = `YAML does not allow the character U+${code}. Is this file UTF-8 text?`;
  return syntaxError(source, { start, end: start + 1 }, message);
}

/** The tabs and the escape that the specification allows and kubectl refuses. */
export function refusedByKubectl(source: MappedText, masked: string): Problem[] {
  if (!/\t|\\\//.test(masked)) return [];
  // It reads such a text as JSON.
  const isJson = /^\s*\{/.test(masked);
  const problems: Problem[] = [];
  const refuse = (start: number, message: string): void => {
    problems.push(syntaxError(source, { start, end: start + 1 }, message));
  };
  let depth = 0;
  let header = "";
  let previous: Token["type"] = null;
  for (const { type, start, end } of tokensOf(masked)) {
    if (type === "flow-map-start" || type === "flow-seq-start") depth++;
    if (type === "flow-map-end" || type === "flow-seq-end") depth--;
    if (type === "block-scalar-header") header = masked.slice(start, end);
    if (type === "space" && depth === 0 && masked[start] === "\t" && lineStart(masked, start) === start) {
      refuse(start, tabAsIndent);
    }
    if (type === "space" && depth === 0 && (previous === "seq-item-ind" || previous === "explicit-key-ind")) {
      const tab = masked.slice(start, end).indexOf("\t");
      if (tab >= 0) refuse(start + tab, tabAsIndent);
    }
    previous = type;
    if (type === "double-quoted-scalar" && !isJson) {
      const slash = [...masked.slice(start, end).matchAll(/\\./g)].find(([escape]) => escape === "\\/");
      if (slash) refuse(start + slash.index, "kubectl does not know the escape `\\/`. Write just the slash.");
    }
    if (type === "block-scalar" && !/\d/.test(header)) {
      const leading = /^[ \r\n]*\t/.exec(masked.slice(start, end))?.[0];
      if (leading) refuse(start + leading.length - 1, "The first line of a block cannot start with a tab.");
    }
  }
  return problems;
}
