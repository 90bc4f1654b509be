import type { Span } from "../../base/span";
import { lineStart } from "../../yaml/lines";
import type { Annotations } from "./annotations";

/**
 * Moves the annotations of one text to the next. Whatever stands on a changed line, or between two changes,
 * is dropped.
 */
export function carriedOver({ hints, skipped }: Annotations, before: string, after: string): Annotations {
  const shortest = Math.min(before.length, after.length);
  let head = 0;
  while (head < shortest && before[head] === after[head]) head++;
  let tail = 0;
  while (tail < shortest - head && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const changeStart = lineStart(before, head);
  const changeEnd = `${before}\n`.indexOf("\n", before.length - tail);

  const moved = (offset: number): number | undefined =>
    offset < changeStart ? offset : offset > changeEnd ? offset + after.length - before.length : undefined;
  const movedSpan = (span: Span): Span[] => {
    const [start, end] = [moved(span.start), moved(span.end)];
    return start === undefined || end === undefined ? [] : [{ start, end }];
  };
  const isUntouched = ({ start, end }: Span): boolean => end < changeStart || start > changeEnd;
  return {
    hints: hints
      .filter(({ span }) => isUntouched(span))
      .flatMap((hint) => movedSpan(hint.span).map((span) => ({ ...hint, span }))),
    skipped: skipped.flatMap(movedSpan),
  };
}
