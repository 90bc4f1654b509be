/** The properties of what adds no objects, and so escapes a dry run: workflow steps and KubeVela's own policies. */
import { isObject, type JsonObject, type JsonPath, valueAt, without } from "../../base/json";
import type { Outcome, Problem } from "../../base/problem";
import { type Evaluator, guarded, wasStopped } from "../../cue/engine/evaluator";
import { internalPolicies } from "../built-in";
import { baseContext, contextOf, deployedRevision } from "../context";
import type { Application, Catalog } from "../model";
import type { Call } from "../packages/calls";
import { sampleClusterVersion, sampleContext } from "../render/sample-context";
import { explain } from "../render/findings";
import { runStep, type StepResult } from "../render/step";
import { blame } from "./blame";
import { inputsOfStep, isOfPlaceholder, placeholdersIn, withoutHelm } from "./deferred";
import { resolveUse } from "./resolve";
import { type Entry, entriesOf, factsOf, locateType, policiesOf } from "./spec";

export interface AppliedObject {
  readonly step: Entry;
  readonly resource: JsonObject;
  /** The step's properties that an input or Helm supplies later. */
  readonly deferred: readonly JsonPath[];
}

export async function checkSteps(
  evaluator: Evaluator,
  catalog: Catalog,
  application: Application,
): Promise<{ problems: Problem[]; applied: AppliedObject[] }> {
  const steps = entriesOf(application).filter(({ kind }) => kind === "workflow-step");
  const policies = policiesOf(application).filter(({ type }) => internalPolicies.has(type));
  const problems: Problem[] = [];
  const applied: AppliedObject[] = [];
  const runaways = new Set<string>();
  for (const { entry } of steps) {
    if (runaways.has(entry.type)) continue;
    const found = await checkStep(evaluator, catalog, application, "workflow-step", entry);
    if (wasStopped(found.problems)) runaways.add(entry.type);
    problems.push(...found.problems);
    const { calls = [], deferred = [] } = found.value ?? {};
    applied.push(...calls.flatMap(appliedBy).map((resource) => ({ step: entry, resource, deferred })));
  }
  for (const entry of policies) {
    // The controller decodes these itself, and may be more lenient than their definitions.
    const found = await checkStep(evaluator, catalog, application, "policy", entry);
    problems.push(
      ...found.problems
        .filter(({ code }) => code === "invalid-property")
        .map((each): Problem => ({ ...each, severity: "warning" })),
    );
  }
  return { problems, applied };
}

export async function checkStep(
  evaluator: Evaluator,
  catalog: Catalog,
  application: Application,
  kind: "workflow-step" | "policy",
  entry: Entry,
): Promise<Outcome<StepResult & Pick<AppliedObject, "deferred">>> {
  const { value: use, problems } = await resolveUse(evaluator, catalog, kind, entry);
  const code = use?.stored.template;
  if (use === undefined || code === undefined)
    return { problems: problems.filter((each) => each.code === "broken-definition") };

  const inputs = inputsOfStep(entry);
  const placeholders = placeholdersIn(entry);
  const written = without(entry.properties ?? {}, placeholders);
  const { properties, paths } = application.form.templated
    ? withoutHelm(written)
    : { properties: written, paths: [] };
  const facts = factsOf(application);
  const context = contextOf({
    ...sampleContext(use.stored),
    // Unlike a component, a step is never evaluated without a revision and a cluster.
    ...baseContext({ ...facts, revision: deployedRevision(facts) }, facts.name),
    clusterVersion: sampleClusterVersion,
    stepName: entry.name,
  });
  const template = {
    text: code.text,
    packages: "workflow" as const,
    libraries: evaluator.librariesFor(code.text),
    properties,
    deferred: [...paths, ...inputs],
  };
  return guarded(locateType(entry), async () => {
    const result = await evaluator.run(runStep, { template, context });
    const findings = result.failures
      .flatMap((failure) => explain(failure, code, properties))
      .filter((finding) => !isOfPlaceholder(finding, placeholders));
    const value = { ...result, deferred: template.deferred };
    return { value, problems: findings.map((finding) => blame(entry, finding, "error")) };
  });
}

function appliedBy(call: Call): JsonObject[] {
  if (!/^(kube|op)\.#Apply(InParallel)?$/.test(call.action?.name ?? "")) return [];
  const value = valueAt(call.arguments, "value");
  return (Array.isArray(value) ? value : [value]).filter(isObject);
}
