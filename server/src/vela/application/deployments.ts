/** Which sets of components an Application's workflow deploys, as `vela dry-run` sees it. */
import { hasErrors, type Outcome } from "../../base/problem";
import type { Application, Catalog } from "../model";
import {
  absentPolicies,
  deployStructure,
  listedPolicies,
  loadedPolicies,
  overridden,
  untypedProblems,
} from "./deploy-step";
import { overrideStructure } from "./override";
import { type Component, componentsOf, decodingProblems, type Entry } from "./spec";
import { allSteps, workflowOf } from "./workflow";

export interface Plan {
  readonly deployments: readonly Deployment[];
  /** Its own, and the Policy resources that its steps name. */
  readonly policies: readonly Entry[];
  /** Those written out, sub-steps included. */
  readonly steps: readonly Entry[];
}

export interface Deployment {
  /** Follows the Application's name in a heading. */
  readonly title: string;
  readonly components: readonly Component[];
}

export function planDeployments(application: Application, catalog: Catalog): Outcome<Plan> {
  const workflow = workflowOf(application, catalog);
  const problems = [...workflow.problems];
  const components = componentsOf(application);
  const policies = loadedPolicies(application, catalog, workflow);

  const deploys = workflow.steps
    .filter(({ type }) => type === "deploy")
    .map((step) => {
      if (!step.generated) problems.push(...decodingProblems(step.nodes[0], ["properties"], deployStructure));
      problems.push(...absentPolicies(step, policies, application, catalog));
      return listedPolicies(step, policies);
    });
  for (const policy of policies.filter(({ type }) => type === "override")) {
    const isUsed = deploys.some((used) => used.includes(policy));
    problems.push(...decodingProblems(policy.nodes[0], ["properties"], overrideStructure, isUsed));
  }
  if (hasErrors(problems)) return { problems };

  const deployments =
    deploys.length > 0 ? deploys.flatMap((used) => deploy(components, used)) : [{ title: "", components }];
  const untyped = untypedProblems(
    deployments.flatMap((each) => each.components),
    components,
  );
  if (untyped.length > 0) return { problems: [...problems, ...untyped] };
  const steps = allSteps(workflow).filter(({ generated }) => !generated);
  return { value: { deployments, policies, steps }, problems };
}

function deploy(base: readonly Component[], policies: readonly Entry[]): Deployment[] {
  const components = overridden(base, policies);
  const topologies = policies.filter(({ type }) => type === "topology");
  if (topologies.length === 0) return [{ title: " only with override policies", components }];
  return topologies.map(({ name }) => ({ title: ` with topology ${name}`, components }));
}
