import { lineBreakOf } from "../base/edit";
import type { Span } from "../base/span";

/** A line without its break. */
export interface Line extends Span {
  readonly text: string;
  /** The number of leading spaces. */
  readonly indent: number;
  /** Where the next line starts. It equals `end` when no break follows. */
  readonly next: number;
}

/** The lines of a span. There is always a last one without a break, which may be empty. */
export function linesOf(text: string, span: Span = { start: 0, end: text.length }): Line[] {
  let next = span.start;
  return text
    .slice(span.start, span.end)
    .split("\n")
    .map((raw) => {
      const start = next;
      const line = raw.endsWith("\r") ? raw.slice(0, -1) : raw;
      next = Math.min(start + raw.length + 1, span.end);
      return { start, end: start + line.length, next, text: line, indent: line.search(/[^ ]|$/) };
    });
}

export function lineStart(text: string, offset: number): number {
  return offset === 0 ? 0 : text.lastIndexOf("\n", offset - 1) + 1;
}

/** The end of the line at `offset`, before its break. */
export function lineEnd(text: string, offset: number): number {
  const lineBreak = /\r?\n|$/g;
  lineBreak.lastIndex = offset;
  return lineBreak.exec(text)?.index ?? text.length;
}

/** A byte-order mark takes no column. */
export function columnOf(text: string, offset: number): number {
  return text.slice(lineStart(text, offset), offset).replace(/^\ufeff/, "").length;
}

/** A line break, and the spaces that lead to the column of `offset`. */
export function marginAt(text: string, offset: number): string {
  return lineBreakOf(text) + " ".repeat(columnOf(text, offset));
}
