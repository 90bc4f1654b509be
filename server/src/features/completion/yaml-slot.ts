import { lineBreakOf } from "../../base/edit";
import type { Span } from "../../base/span";
import { lineEnd, lineStart } from "../../yaml/lines";
import { tokensOf } from "../../yaml/tokens";

/** The word that is being typed in YAML, told from the text around it. */
export interface Slot {
  /** Of the word, within any quotes. */
  readonly span: Span;
  /** The part of the word before the cursor. */
  readonly typed: string;
  /** The rest of it, with letters for its quoted steps. */
  readonly untyped: string;
  /** What must be put before the word for it to mean what `mended` has. */
  readonly lead: string;
  /** Where the word starts in its line, after the lead. */
  readonly column: number;
  /** It follows a key and its colon. Any other word may be a key, or an item of a list. */
  readonly isValue: boolean;
  readonly hasColon: boolean;
  /** The one before the word, or nothing. */
  readonly quote: string;
  /** Its closing quote is there. */
  readonly isClosed: boolean;
  /** It stands in brackets or braces. */
  readonly isFlow: boolean;
  readonly isJson: boolean;
  /** Nothing but indentation stands before it. */
  readonly startsLine: boolean;
  readonly endsLine: boolean;
  /** The next line that has text is indented further than the word. */
  readonly hasBlock: boolean;
  readonly lineBreak: string;
  /** The whole text with `marker` for the word, and with what the line needs to be valid YAML. */
  readonly mended: string;
  /** Within the marker, in `mended`. */
  readonly offset: number;
}

/** Stands for the word at the cursor, so that even an empty line has a node. */
export const marker = "vela-ls-cursor";

/** One for each way to read the word, the likeliest first. */
export function slotsAt(text: string, offset: number): Slot[] {
  const [from, to] = [lineStart(text, offset), lineEnd(text, offset)];
  const brackets = openBrackets(text.slice(0, offset));
  const isFlow = brackets.length > 0;
  const masked = text.slice(0, from) + withoutQuotedSteps(text.slice(from, to)) + text.slice(to);
  const isInQuotes = /(^|[\s:,[{])["'][^\s"':,]*$/.test(masked.slice(from, offset));
  // A path such as `env[0].value` is one word, where brackets are no syntax.
  const boundary = isFlow && !isInQuotes ? /[\s,:[\]{}"']/ : /[\s,:{}"']/;
  let start = offset;
  let end = offset;
  while (start > 0 && !boundary.test(masked.charAt(start - 1))) start--;
  while (end < text.length && !boundary.test(masked.charAt(end))) end++;

  const line = text.slice(from, start);
  const quote = /["']$/.exec(line)?.[0] ?? "";
  const before = line.slice(0, line.length - quote.length);
  const word = text.slice(start, end);
  if (/(^|[^"]):$/.test(before) || /^([#&*!|>]|-+$)/.test(word)) return [];

  const rest = text.slice(text.startsWith(quote, end) ? end + quote.length : end);
  const isValue = before.trimEnd().endsWith(":");
  const hasColon = /^[ \t]*:/.test(rest);
  const lacksComma = isFlow && !hasColon && /^\s*[\w"']/.test(rest);
  const ending = quote + (isValue || hasColon ? "" : ": ") + (lacksComma ? "," : "");
  const startsLine = line.trim() === "";
  const below = /^(?:[ \t]*(?:#.*)?\r?\n)+( *)\S/.exec(text.slice(to))?.[1] ?? "";
  const leads = startsLine && !isFlow && !hasColon ? leadsAt(text.slice(0, from), line.length) : [""];
  return leads.map((lead) => ({
    span: { start, end },
    typed: text.slice(start, offset),
    untyped: masked.slice(offset, end),
    lead,
    column: before.length + lead.length,
    isValue,
    hasColon,
    quote,
    isClosed: quote !== "" && text.startsWith(quote, end),
    isFlow,
    isJson: isFlow && /^\{\s*"/.test(text.slice(brackets[0])),
    startsLine: startsLine && lead === "",
    endsLine: /^[ \t]*(\r?\n|$)/.test(rest),
    hasBlock: below.length > before.length + lead.length,
    lineBreak: lineBreakOf(text),
    mended: text.slice(0, start) + lead + marker + ending + rest,
    offset: start + lead.length + 1,
  }));
}

/** Of the same length, with letters for the quoted steps of a path such as `outputs["a-b"].spec`. */
export function withoutQuotedSteps(text: string): string {
  return text.replace(/(?<=[\w\]][.[])(\\?")[\w./-]*\1/g, (step) => "x".repeat(step.length));
}

/** The offsets of those that are still open at the end of the text. */
function openBrackets(text: string): number[] {
  let open: number[] = [];
  for (const { type, start } of tokensOf(text)) {
    if (type === "flow-map-start" || type === "flow-seq-start") open.push(start);
    if (type === "flow-map-end" || type === "flow-seq-end") open.pop();
    if (type === "flow-error-end") open = [];
  }
  return open;
}

/**
 * Below a dash, a word may start the next item. Right after `- name: a` it more likely belongs to that item,
 * since Enter leaves the cursor there. It stands for itself only if the list is not indented below its key.
 */
function leadsAt(above: string, column: number): string[] {
  const lines = above.split("\n").filter((line) => !/^\s*(#|$)/.test(line));
  const outer = lines.filter((line) => line.search(/\S/) <= column);
  const isDash = (line = ""): boolean => line.search(/\S/) === column && /^\s*-(\s|$)/.test(line);
  if (!isDash(outer.at(-1))) return [""];
  const continues = isDash(lines.at(-1)) && /^\s*- [\w"'][^:]*:(\s|$)/.test(lines.at(-1) ?? "");
  const keyColumn = outer.findLast((line) => !isDash(line))?.search(/[^\s-]/);
  return [...(continues ? ["  "] : []), ...(keyColumn === column ? [""] : []), "- "];
}
