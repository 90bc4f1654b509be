import type { Span } from "../../base/span";

/** The word that is being typed in YAML, told from its line alone. */
export interface Slot {
  /** Of the word, within any quotes. */
  readonly span: Span;
  /** It follows a key and its colon. Any other word may be a key, or an item of a list. */
  readonly isValue: boolean;
  readonly hasColon: boolean;
  readonly isQuoted: boolean;
  /** Nothing but indentation stands before it. */
  readonly startsLine: boolean;
  /** The whole text with `marker` for the word, and with what the line needs to be valid YAML. */
  readonly mended: string;
}

/** Stands for the word at the cursor, so that even an empty line has a node. */
export const marker = "vela-ls-cursor";

const boundary = /[\s,:[\]{}"']/;

export function slotAt(text: string, offset: number): Slot | undefined {
  let start = offset;
  let end = offset;
  while (start > 0 && !boundary.test(text.charAt(start - 1))) start--;
  while (end < text.length && !boundary.test(text.charAt(end))) end++;

  const line = text.slice(text.lastIndexOf("\n", start - 1) + 1, start);
  const quote = /["']$/.exec(line)?.[0] ?? "";
  const before = line.slice(0, line.length - quote.length);
  const word = text.slice(start, end);
  if (before.endsWith(":") || word.startsWith("#") || word === "-") return undefined;

  const rest = text.slice(text.startsWith(quote, end) ? end + quote.length : end);
  const isValue = before.trimEnd().endsWith(":");
  const hasColon = /^[ \t]*:/.test(rest);
  const mended = text.slice(0, start) + marker + quote + (isValue || hasColon ? "" : ": ") + rest;
  return {
    span: { start, end },
    isValue,
    hasColon,
    isQuoted: quote !== "",
    startsLine: line.trim() === "",
    mended,
  };
}
