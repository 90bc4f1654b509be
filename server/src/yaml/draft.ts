import type { MappedText } from "../base/mapped-text";
import type { Span } from "../base/span";
import { joinParts, type Part } from "./scalar-text";

/**
 * YAML on its way to the parser. Lines can be dropped and characters added, since `source` still maps what is
 * left to the file.
 */
export interface Draft {
  /** Where values and locations come from. */
  readonly source: MappedText;
  /** What the parser sees: as long as `source`, with filler over what it must not take for syntax. */
  readonly masked: string;
}

/** The parts of a draft, as in `MappedText.assemble`. */
export function assemble({ source, masked }: Draft, parts: readonly Part[]): Draft {
  return { source: source.assemble(parts), masked: joinParts(masked, parts) };
}

interface Replacement extends Span {
  readonly insert?: string;
}

/** Replaces spans, which come in any order. One that lies inside another has no effect. */
export function edit(draft: Draft, edits: readonly Replacement[]): Draft {
  const parts: Part[] = [];
  let start = 0;
  for (const each of edits.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    if (each.start < start) continue;
    if (each.start > start) parts.push({ start, end: each.start });
    parts.push(each.insert ?? "");
    start = each.end;
  }
  return assemble(draft, [...parts, { start, end: draft.masked.length }]);
}
