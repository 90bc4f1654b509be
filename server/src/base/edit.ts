import type { Span } from "./span";

export interface Edit {
  readonly span: Span;
  readonly text: string;
}

/** The edits must not overlap. Insertions at one place keep their order. */
export function applyEdits(text: string, edits: readonly Edit[]): string {
  let result = "";
  let copied = 0;
  for (const { span, text: addition } of edits.toSorted((a, b) => a.span.start - b.span.start)) {
    result += text.slice(copied, span.start) + addition;
    copied = span.end;
  }
  return result + text.slice(copied);
}

export function lineBreakOf(text: string): string {
  return /\r?\n/.exec(text)?.[0] ?? "\n";
}
