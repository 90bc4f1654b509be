import { rules } from ".";
import { explanations } from "./explanations";
import type { Explanation } from "./rule";

/** A code has one page, though several rules may give it. */
export function allExplanations(): Explanation[] {
  const byCode = new Map([...explanations, ...rules.toReversed()].map((each) => [each.code, each]));
  return [...byCode.values()].sort((a, b) => (a.code < b.code ? -1 : 1));
}
