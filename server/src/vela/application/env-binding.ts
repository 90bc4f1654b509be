/** What a `deploy2env` step makes of an `env-binding` policy. */
import { isDeepStrictEqual } from "node:util";
import { isObject, type Json, objectAt, stringAt, valueAt } from "../../base/json";
import { type Outcome, type Problem, problem } from "../../base/problem";
import { nearestTo } from "../../base/spelling";
import { itemsAt, locateKey, locateValue, nodeAt } from "../../yaml/navigate";
import type { YamlNode } from "../../yaml/node";
import { closed, type Structure } from "../structure";
import { untypedProblems } from "./deploy-step";
import { withMeant, withRenaming } from "./misspelling";
import { patchComponents, patchFields } from "./override";
import { type Component, decodingProblems, type Entry, invalidApplication, locateProperty } from "./spec";
import type { Step } from "./workflow";

/** An empty cluster or namespace is one that the environment does not name. */
export interface BoundEnvironment {
  readonly cluster: string;
  readonly namespace: string;
  readonly components: readonly Component[];
}

const selectors = ["clusterSelector", "namespaceSelector"];
const strings: Structure = { list: "string" };
const selector = closed({ name: "string", labels: { map: "string" } });
const patch = closed({ ...patchFields, dependsOn: strings });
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
  const untyped = untypedProblems(components, written);
  if (untyped.length > 0) return { problems: untyped };
  const [cluster = "", namespace = ""] = selectors.map((key) =>
    stringAt(node.value, "placement", key, "name"),
  );
  const problems = components.flatMap(silencers);
  return { value: { cluster, namespace, components: problems.length > 0 ? [] : components }, problems };
}

function findEnvironment(step: Step, policies: readonly Entry[]): Outcome<YamlNode> {
  const name = stringAt(step.properties, "policy");
  const policy = policies.findLast((each) => each.name === name);
  if (policy === undefined) {
    const message = name
      ? `There is no policy named ${name}.`
      : "This step needs the name of its policy. KubeVela's search for the first env-binding fails.";
    const found = problem("error", "unknown-policy", locateProperty(step, ["policy"]), message);
    const known = policies.filter(({ type }) => type === "env-binding").map((each) => each.name);
    return { problems: [withMeant(found, nodeAt(step.nodes[0], "properties", "policy"), known)] };
  }

  const environments = itemsAt(policy.nodes[0], "properties", "envs");
  const names = environments.map(({ value }) => stringAt(value, "name") ?? "");
  const problems = environments.flatMap((node, index) => {
    const first = environments[names.indexOf(names[index] ?? "")];
    const message = `The policy ${policy.name} already has a different env named ${names[index]}.`;
    return conflicts(first?.value, node.value)
      ? [problem("error", "duplicate-name", locateValue(node, ["name"]), message)]
      : [];
  });
  const wanted = stringAt(step.properties, "env");
  // The step's definition reports an env that is missing, or no string.
  if (problems.length > 0 || wanted === undefined) return { problems };
  const value = environments[names.indexOf(wanted)];
  if (value) return { value, problems };
  const nearest = nearestTo(wanted, names);
  const hint = nearest ? `Did you mean ${nearest}?` : `It has ${names.join(", ") || "none"}.`;
  const message = `The policy ${policy.name} has no env named ${wanted}. ${hint}`;
  const found = problem("error", "unknown-name", locateProperty(step, ["env"]), message);
  const node = nodeAt(step.nodes[0], "properties", "env");
  return { problems: [nearest ? withRenaming(found, node, nearest) : found] };
}

/** The step unifies the envs of one name. */
function conflicts(a: Json | undefined, b: Json | undefined): boolean {
  if (isObject(a) && isObject(b)) return Object.keys(a).some((key) => conflicts(a[key], valueAt(b, key)));
  return a !== undefined && b !== undefined && !isDeepStrictEqual(a, b);
}

/** The step's CUE does not allow these fields in a component, and loses the error. */
function silencers({ name, rest, nodes }: Component): Problem[] {
  return ["inputs", "outputs", "scopes"]
    .filter((key) => Object.keys(rest[key] ?? {}).length > 0)
    .map((key) => {
      const message =
        `Because ${name} has ${key}, deploy2env deploys no component at all, and still succeeds. ` +
        "Use a deploy step with topology and override policies.";
      return problem("warning", "invalid-application", locateKey(nodes[0], [key]), message);
    });
}

function environmentProblems(node: YamlNode): Problem[] {
  const missing = ["name", "placement"]
    .filter((key) => !valueAt(node.value, key))
    .map((key) => invalidApplication(locateKey(node, [key]), `An env needs a ${key}.`));
  const byLabels = selectors
    .filter((key) => Object.keys(objectAt(node.value, "placement", key, "labels") ?? {}).length > 0)
    .map((key) =>
      invalidApplication(
        locateKey(node, ["placement", key, "labels"]),
        `KubeVela refuses labels in the ${key} of an env. Give a name.`,
      ),
    );
  return [...decodingProblems(node, [], environmentStructure), ...missing, ...byLabels];
}
