/** Which sets of components an Application's workflow deploys, as `vela dry-run` sees it. */
import { stringsAt } from "../../base/json";
import { distinct, hasErrors, type Outcome, problem } from "../../base/problem";
import { locateValue } from "../../yaml/navigate";
import type { Application, Catalog } from "../model";
import { closed } from "../structure";
import { applyOverride, overrideStructure } from "./override";
import {
  type Component,
  componentsOf,
  decodingProblems,
  type Entry,
  entryOf,
  invalidApplication,
  locateProperty,
  policiesOf,
} from "./spec";
import { allSteps, type Step, workflowOf } from "./workflow";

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

const deployStructure = closed({
  auto: "boolean",
  policies: { list: "string" },
  parallelism: "integer",
  ignoreTerraformComponent: "boolean",
});

export function planDeployments(application: Application, catalog: Catalog): Outcome<Plan> {
  const workflow = workflowOf(application, catalog);
  const problems = [...workflow.problems];
  const components = componentsOf(application);
  const policies = policiesOf(application);

  const resolve = (step: Step): Entry[] => {
    if (!step.generated) problems.push(...decodingProblems(step.nodes[0], ["properties"], deployStructure));
    return stringsAt(step.properties, "policies").flatMap((name, index) => {
      const known = policies.findLast((policy) => policy.name === name);
      if (known) return [known];
      const external = catalog.findReferable("Policy", name, application.location.uri);
      if (external) policies.push({ ...entryOf(external.node), name });
      else
        problems.push(
          problem(
            "error",
            "unknown-policy",
            locateProperty(step, ["policies", index]),
            `There is no policy named ${name}.`,
          ),
        );
      return external ? policies.slice(-1) : [];
    });
  };
  const deploys = workflow.steps.filter(({ type }) => type === "deploy").map(resolve);

  for (const policy of policies.filter(({ type }) => type === "override")) {
    const isUsed = deploys.some((used) => used.includes(policy));
    problems.push(...decodingProblems(policy.nodes[0], ["properties"], overrideStructure, isUsed));
  }
  if (hasErrors(problems)) return { problems };
  const deployments =
    deploys.length > 0 ? deploys.flatMap((used) => deploy(components, used)) : [{ title: "", components }];
  const untyped = deployments
    .flatMap((each) => each.components)
    .filter((each) => each.type === "" && !components.some(({ nodes }) => nodes[0] === each.nodes[0]));
  for (const { name, nodes } of untyped) {
    const message = `No component matches ${name}, so this adds one, which needs a type.`;
    problems.push(invalidApplication(locateValue(nodes[0], ["name"]), message));
  }
  if (untyped.length > 0) return { problems: distinct(problems) };
  const steps = allSteps(workflow).filter(({ generated }) => !generated);
  return { value: { deployments, policies, steps }, problems };
}

function deploy(base: readonly Component[], policies: readonly Entry[]): Deployment[] {
  const components = policies.filter(({ type }) => type === "override").reduce(applyOverride, base);
  const topologies = policies.filter(({ type }) => type === "topology");
  if (topologies.length === 0) return [{ title: " only with override policies", components }];
  return topologies.map(({ name }) => ({ title: ` with topology ${name}`, components }));
}
