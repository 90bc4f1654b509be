/** The properties of what adds no objects, and so escapes a dry run: workflow steps and KubeVela's own policies. */
import type { Problem } from "../../base/problem";
import { type Evaluator, guarded } from "../../cue/engine/evaluator";
import { internalPolicies } from "../built-in";
import { baseContext, contextOf } from "../context";
import type { Application, Catalog } from "../model";
import { sampleContext } from "../render/sample-context";
import { explain } from "../render/findings";
import { runStep } from "../render/step";
import { blame } from "./blame";
import { inputsOfStep, withoutHelm } from "./deferred";
import { resolveUse } from "./resolve";
import { type Entry, entriesOf, factsOf, locateType, policiesOf } from "./spec";

export async function checkSteps(
  evaluator: Evaluator,
  catalog: Catalog,
  application: Application,
): Promise<Problem[]> {
  const steps = entriesOf(application).filter(({ kind }) => kind === "workflow-step");
  const policies = policiesOf(application).filter(({ type }) => internalPolicies.has(type));
  const problems: Problem[] = [];
  for (const { entry } of steps)
    problems.push(...(await check(evaluator, catalog, application, "workflow-step", entry)));
  for (const entry of policies) {
    // The controller decodes these itself, and may be more lenient than their definitions.
    const found = await check(evaluator, catalog, application, "policy", entry);
    problems.push(
      ...found
        .filter(({ code }) => code === "invalid-property")
        .map((each): Problem => ({ ...each, severity: "warning" })),
    );
  }
  return problems;
}

async function check(
  evaluator: Evaluator,
  catalog: Catalog,
  application: Application,
  kind: "workflow-step" | "policy",
  entry: Entry,
): Promise<readonly Problem[]> {
  const { value: use, problems } = await resolveUse(evaluator, catalog, kind, entry);
  const code = use?.stored.template;
  if (use === undefined || code === undefined)
    return problems.filter((each) => each.code === "broken-definition");

  const written = entry.properties ?? {};
  const { properties, paths } = application.form.templated
    ? withoutHelm(written)
    : { properties: written, paths: [] };
  const facts = factsOf(application);
  const context = contextOf({
    ...sampleContext(use.stored),
    ...baseContext(facts, facts.name),
    stepName: entry.name,
  });
  const template = {
    text: code.text,
    packages: "workflow" as const,
    libraries: evaluator.librariesFor(code.text),
    properties,
    deferred: [...paths, ...inputsOfStep(entry)],
  };
  const outcome = await guarded(locateType(entry), async () => {
    const { failures } = await evaluator.run(runStep, { template, context });
    const findings = failures.flatMap((failure) => explain(failure, code, properties));
    return { problems: findings.map((finding) => blame(entry, finding, "error")) };
  });
  return outcome.problems;
}
