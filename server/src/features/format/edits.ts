import type { Edit } from "../../base/edit";
import { diffArrays } from "diff";

/** Small edits that turn `before` into `after`. A formatter changes little but what lies between words. */
export function editsBetween(before: string, after: string): Edit[] {
  if (before === after) return [];
  const [old, now] = [wordsOf(before), wordsOf(after)];
  const changes = diffArrays(old, now, { comparator: (a, b) => a[0] === b[0], maxEditLength: 2000 }) ?? [];
  const edits: Edit[] = [];
  const gap = { old: 0, now: 0 };
  const closeGap = (oldEnd: number, nowEnd: number): void => {
    const [was, text] = [before.slice(gap.old, oldEnd), after.slice(gap.now, nowEnd)];
    const kept = sharedLines(was, text);
    if (was !== text) edits.push({ span: { start: gap.old + kept, end: oldEnd }, text: text.slice(kept) });
  };

  const next = { old: 0, now: 0 };
  for (const { added, removed, count } of changes) {
    for (let index = 0; !added && !removed && index < count; index++) {
      const [a, b] = [old[next.old + index], now[next.now + index]];
      if (a === undefined || b === undefined) break;
      closeGap(a.index, b.index);
      gap.old = a.index + a[0].length;
      gap.now = b.index + b[0].length;
    }
    if (!added) next.old += count;
    if (!removed) next.now += count;
  }
  closeGap(before.length, after.length);
  return edits;
}

function wordsOf(text: string): RegExpExecArray[] {
  return [...text.matchAll(/\w+|\S/gu)];
}

/** The length of the whole lines that both start with. */
function sharedLines(a: string, b: string): number {
  let length = 0;
  for (let index = 0; index < a.length && a[index] === b[index]; index++)
    if (a[index] === "\n") length = index + 1;
  return length;
}
