/** Which sets of components an Application's workflow deploys, as `vela dry-run` sees it. */
import { stringAt, stringsAt, valueAt } from "../../base/json";
import { distinct, hasErrors, type Outcome, type Problem, problem } from "../../base/problem";
import { locateValue } from "../../yaml/navigate";
import { referenceType } from "../built-in";
import type { Application, Catalog } from "../model";
import { itemsAt } from "../read/yaml-form";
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
  const problems: Problem[] = [];
  const components = componentsOf(application);
  const policies = policiesOf(application);
  const steps = stepsOf(application, catalog, problems);

  const resolve = (step: Entry): Entry[] => {
    problems.push(...decodingProblems(step.nodes[0], ["properties"], deployStructure));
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
  const deploys =
    steps.length > 0
      ? steps.filter(({ type }) => type === "deploy").map(resolve)
      : generatedDeploys(components, policies);

  for (const policy of policies.filter(({ type }) => type === "override")) {
    const isUsed = deploys.some((used) => used.includes(policy));
    problems.push(...decodingProblems(policy.nodes[0], ["properties"], overrideStructure, isUsed));
  }
  if (hasErrors(problems)) return { problems };
  const deployments =
    deploys.length > 0 ? deploys.flatMap((used) => deploy(components, used)) : [{ title: "", components }];
  const subSteps = steps.flatMap((step) => itemsAt(step.nodes[0], "subSteps").map(entryOf));
  const untyped = deployments
    .flatMap((each) => each.components)
    .filter((each) => each.type === "" && !components.some(({ nodes }) => nodes[0] === each.nodes[0]));
  for (const { name, nodes } of untyped) {
    const message = `No component matches ${name}, so this adds one, which needs a type.`;
    problems.push(invalidApplication(locateValue(nodes[0], ["name"]), message));
  }
  if (untyped.length > 0) return { problems: distinct(problems) };
  return { value: { deployments, policies, steps: [...steps, ...subSteps] }, problems };
}

function stepsOf({ form: { node }, location }: Application, catalog: Catalog, problems: Problem[]): Entry[] {
  const reference = stringAt(node.value, "spec", "workflow", "ref");
  if (!reference) return itemsAt(node, "spec", "workflow", "steps").map(entryOf);

  const place = locateValue(node, ["spec", "workflow", "ref"]);
  const workflow = catalog.findReferable("Workflow", reference, location.uri);
  if (Array.isArray(valueAt(node.value, "spec", "workflow", "steps"))) {
    problems.push(invalidApplication(place, "A workflow cannot have both ref and steps."));
  } else if (workflow === undefined) {
    problems.push(
      problem(
        "error",
        "unknown-workflow",
        place,
        `There is no Workflow named ${reference} among the files at hand.`,
      ),
    );
  }
  return itemsAt(workflow?.node, "steps").map(entryOf);
}

/** The policies of each `deploy` step that KubeVela makes up for an Application without steps. */
function generatedDeploys(components: readonly Component[], policies: readonly Entry[]): Entry[][] {
  // A step names its policies, and of two with one name the last counts.
  const named = (type: string): Entry[] =>
    policies
      .filter((policy) => policy.type === type)
      .flatMap(({ name }) => policies.findLast((policy) => policy.name === name) ?? []);
  const [overrides, topologies] = [named("override"), named("topology")];
  if (topologies.length > 0) return topologies.map((topology) => [...overrides, topology]);
  return overrides.length > 0 || components.some(({ type }) => type === referenceType) ? [overrides] : [];
}

function deploy(base: readonly Component[], policies: readonly Entry[]): Deployment[] {
  const components = policies.filter(({ type }) => type === "override").reduce(applyOverride, base);
  const topologies = policies.filter(({ type }) => type === "topology");
  if (topologies.length === 0) return [{ title: " only with override policies", components }];
  return topologies.map(({ name }) => ({ title: ` with topology ${name}`, components }));
}
