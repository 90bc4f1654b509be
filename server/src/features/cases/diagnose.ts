/** What is wrong in a case file, short of a failed expectation, which only running the cases reports. */
import { distinct, hasErrors, type Outcome, type Problem } from "../../base/problem";
import { guarded, wasStopped } from "../../cue/engine/evaluator";
import { withOneOffer } from "../../vela/application/resolve";
import { evaluateCase } from "../../vela/cases/evaluate";
import type { Case, Suite } from "../../vela/cases/model";
import type { Stored } from "../../vela/definition/stored";
import type { Core } from "../core";
import { expectsError, lintCase, withCauses } from "./lint";
import { prepareSuite } from "./run";

export async function diagnoseSuite(core: Core, suite: Suite): Promise<Problem[]> {
  const prepared = await prepareSuite(core, suite);
  // Outside a test run, built-in definitions that are not at hand are only a remark.
  const problems = prepared.problems.map((each): Problem =>
    each.code === "missing-built-ins" ? { ...each, severity: "info" } : each,
  );
  const stored = prepared.value;
  for (const testCase of suite.cases) {
    const found =
      stored && !hasErrors(testCase.problems) && !wasStopped(problems)
        ? await guarded(testCase.location, () => diagnoseCase(core, suite, stored, testCase))
        : testCase;
    problems.push(...found.problems);
  }
  return withOneOffer(distinct(problems));
}

async function diagnoseCase(
  { evaluator, environment }: Core,
  suite: Suite,
  stored: Stored,
  testCase: Case,
): Promise<Outcome<never>> {
  const { problems, errors } = await evaluateCase(evaluator, environment, stored, testCase);
  const causes = lintCase(suite, testCase, stored.definition, environment);
  return { problems: withCauses(causes, [...problems, ...(expectsError(testCase) ? [] : errors)]) };
}
