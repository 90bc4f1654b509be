import { rules } from ".";
import { applicationRules } from "./application";
import { objectExplanations } from "./application/object-explanations";
import { explanations } from "./explanations";
import { exploreExplanations } from "./explore-explanations";
import { importExplanations } from "./import-explanations";
import type { Explanation } from "./rule";

/** A code has one page, though several rules may give it. */
export function allExplanations(): Explanation[] {
  const byCode = new Map(
    [
      ...explanations,
      ...exploreExplanations,
      ...importExplanations,
      ...objectExplanations,
      ...applicationRules,
      ...rules.toReversed(),
    ].map((each) => [each.code, each]),
  );
  return [...byCode.values()].sort((a, b) => (a.code < b.code ? -1 : 1));
}
