import type { Problem } from "../../base/problem";
import type { Unit } from "../../vela/analysis/unit";
import { kubernetesRules } from "./kubernetes";
import { metadataRules } from "./metadata";
import { packagesRules } from "./packages";
import { problemOf, type Rule } from "./rule";

export const rules: readonly Rule[] = [...kubernetesRules, ...packagesRules, ...metadataRules];

export function ruleProblems(unit: Unit): Problem[] {
  if (unit.role === "plain") return [];
  return rules.flatMap((rule) => [...rule.check(unit)].map((finding) => problemOf(rule, unit, finding)));
}
