/** What a `deploy2env` step makes of an `env-binding` policy. */
import { objectAt, stringAt, valueAt } from "../../base/json";
import { type Outcome, type Problem, problem } from "../../base/problem";
import { nearestTo } from "../../base/spelling";
import { locateKey } from "../../yaml/navigate";
import type { YamlNode } from "../../yaml/node";
import { itemsAt } from "../read/yaml-form";
import { closed, type Structure } from "../structure";
import { untypedProblems } from "./deploy-step";
import { patchComponents } from "./override";
import { type Component, decodingProblems, type Entry, invalidApplication, locateProperty } from "./spec";
import type { Step } from "./workflow";

/** An empty cluster or namespace is one that the environment does not name. */
export interface BoundEnvironment {
  readonly cluster: string;
  readonly namespace: string;
  readonly components: readonly Component[];
}

const strings: Structure = { list: "string" };
const properties: Structure = { map: "any" };
const selector = closed({ name: "string", labels: { map: "string" } });
const patch = closed({
  name: "string",
  type: "string",
  properties,
  traits: { list: closed({ type: "string", properties, disable: "boolean" }) },
  externalRevision: "string",
  dependsOn: strings,
});
const environmentStructure: Structure = {
  fields: {
    name: "string",
    placement: closed({ clusterSelector: selector, namespaceSelector: selector }),
    selector: closed({ components: strings }),
    patch: closed({ components: { list: patch } }),
  },
};

export function bindEnvironment(
  step: Step,
  policies: readonly Entry[],
  written: readonly Component[],
): Outcome<BoundEnvironment> {
  const found = findEnvironment(step, policies);
  const node = found.value;
  if (node === undefined) return { problems: found.problems };
  const faults = environmentProblems(node);
  if (faults.length > 0) return { problems: faults };

  const patches = itemsAt(node, "patch", "components");
  const components = patchComponents(written, patches, valueAt(node.value, "selector", "components"));
  const problems = untypedProblems(components, written);
  if (problems.length > 0) return { problems };
  const named = (key: string): string => stringAt(node.value, "placement", key, "name") ?? "";
  return {
    value: { cluster: named("clusterSelector"), namespace: named("namespaceSelector"), components },
    problems,
  };
}

function findEnvironment(step: Step, policies: readonly Entry[]): Outcome<YamlNode> {
  if (step.generated) return { value: step.nodes[0], problems: [] };
  const name = stringAt(step.properties, "policy") ?? "";
  const policy = name
    ? policies.findLast((each) => each.name === name)
    : policies.find(({ type }) => type === "env-binding");
  if (policy === undefined) {
    const message = name ? `There is no policy named ${name}.` : "This step needs an env-binding policy.";
    return { problems: [problem("error", "unknown-policy", locateProperty(step, ["policy"]), message)] };
  }

  const wanted = stringAt(step.properties, "env");
  // The step's definition reports an env that is missing, or no string.
  if (wanted === undefined) return { problems: [] };
  const environments = itemsAt(policy.nodes[0], "properties", "envs");
  const names = environments.map(({ value }) => stringAt(value, "name") ?? "");
  const value = environments[names.indexOf(wanted)];
  if (value) return { value, problems: [] };
  const nearest = nearestTo(wanted, names);
  const hint = nearest ? `Did you mean ${nearest}?` : `It has ${names.join(", ") || "none"}.`;
  const message = `The policy ${policy.name} has no env named ${wanted}. ${hint}`;
  return { problems: [invalidApplication(locateProperty(step, ["env"]), message)] };
}

function environmentProblems(node: YamlNode): Problem[] {
  const missing = ["name", "placement"]
    .filter((key) => !valueAt(node.value, key))
    .map((key) => invalidApplication(locateKey(node, [key]), `An env needs a ${key}.`));
  const byLabels = ["clusterSelector", "namespaceSelector"]
    .filter((key) => Object.keys(objectAt(node.value, "placement", key, "labels") ?? {}).length > 0)
    .map((key) =>
      invalidApplication(
        locateKey(node, ["placement", key, "labels"]),
        `KubeVela refuses labels in the ${key} of an env. Give a name.`,
      ),
    );
  return [...decodingProblems(node, [], environmentStructure), ...missing, ...byLabels];
}
