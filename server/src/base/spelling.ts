import { distance } from "fastest-levenshtein";

/** The candidate that `word` is most likely a slip for, if any is near enough. */
export function nearestTo<Word extends string>(
  word: string,
  candidates: Iterable<Word>,
  allowed = word.length < 5 ? 1 : Math.max(2, Math.floor(word.length / 4)),
): Word | undefined {
  const scored = [...candidates].map((candidate) => ({ candidate, slips: slipsBetween(word, candidate) }));
  return scored
    .filter(({ candidate, slips }) => candidate !== word && slips <= allowed)
    .sort((a, b) => a.slips - b.slips)[0]?.candidate;
}

/** Case is free, and two swapped letters are one slip. */
function slipsBetween(word: string, candidate: string): number {
  const [a, b] = [word.toLowerCase(), candidate.toLowerCase()];
  const slips = distance(a, b);
  return slips === 2 && [...a].sort().join("") === [...b].sort().join("") ? 1 : slips;
}

/** As an editor's filter matches: `wbsvc` is in `webservice`. */
export function hasInOrder(name: string, letters: string): boolean {
  let next = 0;
  for (const letter of letters) {
    next = name.indexOf(letter, next) + 1;
    if (next === 0) return false;
  }
  return true;
}
