import type { Comment } from "./ast";

/** The comments of `before` that `after` lacks. Of several with the same text, the last ones are missing. */
export function commentsMissing(before: readonly Comment[], after: readonly Comment[]): Comment[] {
  const left = new Map<string, number>();
  const count = ({ text }: Comment, change: number): number => {
    const total = (left.get(text.trim()) ?? 0) + change;
    left.set(text.trim(), total);
    return total;
  };
  for (const comment of after) count(comment, 1);
  return before.filter((comment) => count(comment, -1) < 0);
}
