import type { Document, YAMLError } from "yaml";
import type { Problem } from "../base/problem";
import type { Span } from "../base/span";
import { dashlessItem } from "./dashless";
import { type Draft, edit } from "./draft";
import { lineEnd, linesOf, lineStart } from "./lines";
import { parse } from "./parse";
import { syntaxError } from "./syntax-errors";
import { tokensOf } from "./tokens";

/** Each repair costs a parse, so a long document gets fewer. */
const maxRepairs = 40;
const maxReparsedCharacters = 500_000;
/** To give up on a document without a fault would report one, so it gets far more. */
const maxReparsedIfSound = 20_000_000;

export interface Repaired {
  readonly draft: Draft;
  readonly document: Document.Parsed;
  /** The faults that were mended. The document lists the others. */
  readonly problems: readonly Problem[];
}

/**
 * Parses, mending the faults that arise while typing. Left alone, an open quote or a key without its colon
 * would swallow the lines after it, and one fault would give many errors.
 */
export function parseWithRepairs(draft: Draft): Repaired {
  const problems: Problem[] = [];
  for (let round = 0; ; round++) {
    const document = parse(draft.masked);
    const [error] = document.errors;
    const budget = problems.length === 0 ? maxReparsedIfSound : maxReparsedCharacters;
    const mayGoOn = problems.length < maxRepairs && round * draft.masked.length < budget;
    const repair =
      error && mayGoOn && (closeOpening(draft, error) ?? mendDash(draft, error) ?? mendColon(draft, error));
    if (!repair) return { draft, document, problems };
    if (repair.problem) problems.push(repair.problem);
    draft = repair.draft;
  }
}

interface Repair {
  readonly draft: Draft;
  /** There is none where only this parser objects, and kubectl does not. */
  readonly problem?: Problem;
}

function insert(draft: Draft, offset: number, text: string): Draft {
  return edit(draft, [{ start: offset, end: offset, insert: text }]);
}

/** Hides a character from the parser; the value keeps it. */
function mask({ source, masked }: Draft, offset: number): Draft {
  return { source, masked: `${masked.slice(0, offset)}_${masked.slice(offset + 1)}` };
}

/** A list whose first item lacks its dash is a map, and fails only at the second item. */
function mendDash(draft: Draft, { pos: [offset] }: YAMLError): Repair | undefined {
  const text = draft.masked;
  const first = dashlessItem(text, lineStart(text, offset));
  if (first === undefined) return undefined;
  const start = first.start + first.indent;
  const message = "The first item of this list lacks its `- `.";
  const problem = syntaxError(draft.source, { start, end: lineEnd(text, start) }, message);
  const dash = draft.source.editInFile({ span: { start: start - 2, end: start }, text: "- " });
  return {
    draft: edit(draft, [{ start: start - 2, end: start, insert: "- " }]),
    problem: { ...problem, fixes: dash && [{ title: "Add the dash", edits: [dash] }] },
  };
}

function mendColon(draft: Draft, { code, message, pos: [start, end] }: YAMLError): Repair | undefined {
  const text = draft.masked;
  const rest = text.slice(start, lineEnd(text, start));
  if (code === "BLOCK_AS_IMPLICIT_KEY" && /^[^"'[{]/.test(rest)) {
    const colon = rest.search(/:(\s|$)/);
    if (colon < 0 || !/:\s/.test(text.slice(lineStart(text, start), start))) return undefined;
    const span = { start: start + colon, end: start + colon + 1 };
    const problem = syntaxError(draft.source, span, "A value with `:` before a space must be quoted.");
    return { draft: mask(draft, span.start), problem };
  }
  const lacksColon = code === "MULTILINE_IMPLICIT_KEY" || message.startsWith("Implicit map keys need");
  const beginsLine = /^[ -]*$/.test(text.slice(lineStart(text, start), start));
  if (!lacksColon || !beginsLine || !/^[\w"'$./]/.test(rest)) return undefined;
  const key = { start, end: Math.min(end, start + rest.trimEnd().length) };
  const advice = rest.includes(":") ? "Put a space after the colon." : "Expected `:` after this key.";
  return { draft: insert(draft, key.end, ":"), problem: syntaxError(draft.source, key, advice) };
}

/** A quote or bracket that the lexer found no end of. */
interface Opening {
  readonly start: number;
  /** Where the outermost bracket around it starts, or it does itself. */
  readonly outerStart: number;
  /** Where to close it, and with what. */
  readonly end: number;
  readonly closing: string;
}

function closeOpening(draft: Draft, error: YAMLError): Repair | undefined {
  const text = draft.masked;
  const opening = firstOpening(text);
  if (!opening || opening.outerStart > error.pos[0]) return undefined;

  // kubectl lets the lines inside quotes and brackets stand at any indentation. The specification does not.
  const whole = standaloneSpan(text, opening.outerStart);
  if (whole) {
    const indent = " ".repeat(whole.start - lineStart(text, whole.start) + 1);
    const lines = linesOf(text, whole).slice(1);
    const edits = lines.map(({ start }) => ({ start, end: start, insert: indent }));
    return { draft: edit(draft, edits) };
  }
  const { start, end, closing } = opening;
  if (text[start - 1] === closing) {
    const problem = syntaxError(
      draft.source,
      { start, end: start + 1 },
      `This \`${closing}\` is one too many.`,
    );
    return { draft: edit(draft, [{ start, end: start + 1 }]), problem };
  }
  const problem = syntaxError(
    draft.source,
    { start, end: start + 1 },
    `This \`${text[start]}\` is never closed.`,
  );
  return { draft: insert(draft, end, closing), problem };
}

function firstOpening(text: string): Opening | undefined {
  const brackets: number[] = [];
  let end = 0;
  for (const { type, start, end: tokenEnd } of tokensOf(text)) {
    if (type === "flow-error-end") break;
    if (type === "flow-map-start" || type === "flow-seq-start") brackets.push(start);
    if (type === "flow-map-end" || type === "flow-seq-end") brackets.pop();
    if (type?.endsWith("quoted-scalar") && !isClosed(text.slice(start, tokenEnd))) {
      const outerStart = brackets[0] ?? start;
      // The brackets that end the line are those around it.
      const line = text.slice(start, lineEnd(text, start));
      const inside = brackets.length > 0 ? line.replace(/[\]} ]+$/, "") : line;
      return { start, outerStart, end: start + inside.length, closing: text.charAt(start) };
    }
    if (type !== "space" && type !== "newline" && type !== "comment") end = tokenEnd;
  }
  const start = brackets.at(-1);
  if (start === undefined) return undefined;
  const closing = brackets.map((offset) => (text[offset] === "[" ? "]" : "}")).reverse();
  return { start, outerStart: brackets[0] ?? start, end, closing: closing.join("") };
}

function isClosed(quoted: string): boolean {
  return quoted
    .slice(1)
    .replace(quoted.startsWith("'") ? /''/g : /\\[^]/g, "_")
    .endsWith(quoted.charAt(0));
}

/** The quoted string or bracketed value at `start`, if it is sound on its own and ends a line. */
function standaloneSpan(text: string, start: number): Span | undefined {
  let depth = 0;
  for (const token of tokensOf(text.slice(start))) {
    if (token.type === "flow-map-start" || token.type === "flow-seq-start") depth++;
    if (token.type === "flow-map-end" || token.type === "flow-seq-end") depth--;
    if (depth > 0) continue;
    const end = start + token.end;
    const endsLine = /^\s*(#|$)/.test(text.slice(end, lineEnd(text, end)));
    const isSound = endsLine && parse(text.slice(start, end)).errors.length === 0;
    return isSound ? { start, end } : undefined;
  }
  return undefined;
}
