import { Attached } from "../../base/attached";
import { hasErrors, type Problem, unexpected } from "../../base/problem";
import type { Span } from "../../base/span";
import type { Evaluator } from "../../cue/engine/evaluator";
import { type Unit, unitsOf } from "../../vela/analysis/unit";
import type { Environment } from "../../vela/environment";
import type { Definition, VelaFile } from "../../vela/model";
import { firstFindings } from "./first-findings";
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

// Code actions ask again each time that the cursor moves.
const known = new Attached<Unit, Problem[]>();

function ruleProblems(unit: Unit): Problem[] {
  const problems = known.get(unit) ?? rulesFor(unit).flatMap((rule) => applyRule(rule, unit));
  known.set(unit, problems);
  return problems;
}

/** The same, but other requests are answered between two rules. */
export async function ruleProblemsInTurns(evaluator: Evaluator, units: readonly Unit[]): Promise<Problem[]> {
  for (const unit of units.filter((each) => !known.has(each))) {
    const problems: Problem[] = [];
    for (const rule of rulesFor(unit)) {
      await evaluator.giveWay();
      problems.push(...applyRule(rule, unit));
    }
    known.set(unit, problems);
  }
  return units.flatMap(ruleProblems);
}

/** Most go on in broken code, away from the lines that are broken. */
function rulesFor(unit: Unit): readonly Rule[] {
  const trees = [unit, ...unit.siblings.values()].map(({ syntax }) => syntax);
  if (unit.role === "plain" || trees.some(({ excess }) => excess)) return [];
  const { isBroken } = unit;
  return rules.filter(({ needsWholeText }) => !isBroken || !needsWholeText);
}

/** A rule that fails costs only its own findings. */
function applyRule(rule: Rule, unit: Unit): Problem[] {
  try {
    const findings = firstFindings(rule.check(unit)).filter(({ span }) => !isOnBrokenLine(unit, span));
    return findings.map((finding) => problemOf(rule, unit, finding));
  } catch (error) {
    return [unexpected(unit.locate({ start: 0, end: 0 }), error)];
  }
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
