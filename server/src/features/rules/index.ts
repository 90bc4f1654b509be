import { hasErrors, type Problem } from "../../base/problem";
import type { Span } from "../../base/span";
import { type Unit, unitsOf } from "../../vela/analysis/unit";
import type { Environment } from "../../vela/environment";
import type { Definition, VelaFile } from "../../vela/model";
import { kubernetesRules } from "./kubernetes";
import { layoutRules } from "./layout";
import { metadataRules } from "./metadata";
import { packagesRules } from "./packages";
import { referencesRules } from "./references";
import { problemOf, type Rule } from "./rule";
import { statusRules } from "./status";

export const rules: readonly Rule[] = [
  ...referencesRules,
  ...layoutRules,
  ...statusRules,
  ...kubernetesRules,
  ...packagesRules,
  ...metadataRules,
];

/** What these say is absent or out of place may only be hidden by a syntax error. */
const needsWholeText = /^(unused|missing|misplaced|ignored|ineffective)-/;

/** They go on in broken code, away from the lines that are broken. */
export function ruleProblems(unit: Unit): Problem[] {
  if (unit.role === "plain") return [];
  const isBroken = [unit, ...unit.siblings.values()].some(({ syntax }) => syntax.errors.length > 0);
  const trusted = isBroken ? rules.filter(({ code }) => !needsWholeText.test(code)) : rules;
  return trusted.flatMap((rule) =>
    [...rule.check(unit)]
      .filter(({ span }) => !isOnBrokenLine(unit, span))
      .map((finding) => problemOf(rule, unit, finding)),
  );
}

export function ruleProblemsOfFile(file: VelaFile, environment: Environment): Problem[] {
  const whole = file.definitions.flatMap((definition) => definitionRuleProblems(definition, environment));
  return [...whole, ...unitsOf(file, environment).flatMap(ruleProblems)];
}

function isOnBrokenLine({ code, syntax }: Unit, span: Span): boolean {
  return syntax.errors.some(
    ({ start }) => !code.text.slice(Math.min(start, span.end), Math.max(start, span.start)).includes("\n"),
  );
}

/** What the rules find in a definition as a whole, unless it does not parse. */
export function definitionRuleProblems(definition: Definition, environment: Environment): Problem[] {
  const { form } = definition;
  if (form.language === "cue" ? form.syntax.errors.length > 0 : hasErrors(form.problems)) return [];
  return rules.flatMap((rule) => [...(rule.checkDefinition?.(definition, environment) ?? [])]);
}
