/** KubeVela's webhook mostly blames all of an Application's `spec`, and names the culprit in its words. */
import { type JsonPath, stringAt } from "../../base/json";
import { patchesOf, withSubSteps } from "../../vela/application/sites";
import { allSteps, stepsUnder } from "../../vela/application/workflow";
import { referenceType } from "../../vela/built-in";
import { autoUpdateAnnotation } from "../../vela/revision";
import { entryAt, itemsAt, locateKey, locateValue, nodeAt } from "../../yaml/navigate";
import type { YamlNode } from "../../yaml/node";
import { isGoDuration } from "../syntaxes";
import { at, pathOf, type Place } from "./place";

export function inApplication(node: YamlNode, field: string, message: string): Place | undefined {
  if (field.startsWith("components[")) return at(node, pathOf(node, `spec.${field}`));
  if (field.includes("[")) return undefined;
  const [components, policies] = [itemsAt(node, "spec", "components"), itemsAt(node, "spec", "policies")];
  const steps = itemsAt(node, "spec", "workflow", "steps");

  if (message.includes("both autoUpdate and publishVersion")) {
    const place = at(node, ["metadata", "annotations"]);
    return { ...place, location: locateKey(node, ["metadata", "annotations", autoUpdateAnnotation]) };
  }
  if (message.startsWith("duplicated step name")) {
    const step = repeatedStep(nodeAt(node, "spec", "workflow"));
    return step && at(step, ["name"]);
  }
  if (message.startsWith("invalid timeout")) {
    // The webhook does not look at that of a sub-step.
    const step = steps.find(({ value }) => !isGoDuration(stringAt(value, "timeout") || "0"));
    return step && at(step, ["timeout"]);
  }
  const named = inSteps(withSubSteps(steps), message) ?? inPolicies(policies, message);
  if (named) return named;
  const among = message.includes("parsePolicies") ? policies : components;
  const untyped = having("name", said(message, /fetch component\/policy type of (\S+):/), among);
  if (untyped) return at(untyped, ["type"]);

  const reference = stringAt(node.value, "spec", "workflow", "ref");
  return (
    inReferredObjects(components, message) ??
    inComponents(node, message) ??
    (reference && message.includes(`"${reference}" not found`)
      ? at(node, ["spec", "workflow", "ref"])
      : undefined)
  );
}

function said(message: string, pattern: RegExp): string | undefined {
  return pattern.exec(message)?.slice(1).find(Boolean);
}

function having(key: string, value: string | undefined, among: readonly YamlNode[]): YamlNode | undefined {
  return value === undefined ? undefined : among.find((each) => stringAt(each.value, key) === value);
}

function repeatedStep(workflow: YamlNode | undefined): YamlNode | undefined {
  const steps = allSteps({ steps: stepsUnder(workflow) });
  return steps.find(({ name }, index) => steps.findIndex((each) => each.name === name) < index)?.nodes[0];
}

function inSteps(steps: readonly YamlNode[], message: string): Place | undefined {
  const untyped = having("type", said(message, /failed to get workflow step definition (\S+):/), steps);
  if (untyped) return at(untyped, ["type"]);
  const undecoded = having("name", said(message, /invalid WorkflowStep (.+?): json:/), steps);
  if (undecoded) return atUndecoded(undecoded, [["properties"]], message);
  const absent = said(message, /external policy (\S+) not found/);
  const listed = steps
    .filter(({ value }) => stringAt(value, "type") === "deploy")
    .flatMap((step) => itemsAt(step, "properties", "policies"))
    .find(({ value }) => value === absent);
  return listed && { location: listed.location, spoils: listed.location };
}

function inPolicies(policies: readonly YamlNode[], message: string): Place | undefined {
  const name = said(message, /policy \S+ named (\S+)|override policy "(.*?)"|for override policy (\S+):/);
  const policy = having("name", name, policies);
  if (policy === undefined) return undefined;
  const [, kind, type] = /failed to get (component|trait) definition (\S+) for/.exec(message) ?? [];
  const patches = patchesOf(policy).flatMap((each) => (kind === "trait" ? itemsAt(each, "traits") : [each]));
  const untyped = having("type", type, patches);
  return untyped ? at(untyped, ["type"]) : at(policy, ["properties"]);
}

function inReferredObjects(components: readonly YamlNode[], message: string): Place | undefined {
  if (!message.includes("parseReferredObjects")) return undefined;
  const named = having("name", said(message, /ref-objects in component (\S+):/), components);
  if (named) {
    const objects = itemsAt(named, "properties", "objects").map((_, index) => [
      "properties",
      "objects",
      index,
    ]);
    return atUndecoded(named, [["properties"], ...objects], message);
  }
  const [only, ...others] = components.filter(({ value }) => stringAt(value, "type") === referenceType);
  return only && others.length === 0 ? at(only, ["properties"]) : undefined;
}

/** Go's decoder names a field without its path, so `holders` are the maps that may have it. */
function atUndecoded(entry: YamlNode, holders: readonly JsonPath[], message: string): Place {
  const key = said(message, /unknown field "(.*?)"|struct field \S*\.(\w+) of type/);
  const paths = key === undefined ? [] : holders.map((holder) => [...holder, key]);
  const [path, ...others] = paths.filter((each) => entryAt(entry, ...each));
  return path && others.length === 0
    ? { ...at(entry, path), location: locateKey(entry, path) }
    : at(entry, ["properties"]);
}

function inComponents(node: YamlNode, message: string): Place | undefined {
  const components = itemsAt(node, "spec", "components");
  const name = said(message, /component\((.*?)\)|component "(.*?)"|\bworkload ([^\s:]+)(?::| after)/);
  const component = having("name", name, components);
  const traitType = said(message, /parse trait\((.*?)\)|evaluate trait "(.*?)"/);
  if (traitType && message.includes("cue: marshal error")) return inIncomplete(node, traitType);
  const property = said(message, /\bparameter\.([\w.-]+)|(?:undeclared|missing) parameters: ([\w.-]*\w)/);
  const traits = (component ? [component] : components)
    .flatMap((each) => itemsAt(each, "traits"))
    .filter(({ value }) => stringAt(value, "type") === traitType);
  const propertyPath = (entry: YamlNode): JsonPath =>
    property === undefined ? [] : pathOf(entry, `properties.${property.replace(/\.(\d+)\b/g, "[$1]")}`);
  // The webhook does not say whose trait it is. Only a wrong value that just one of them has can tell.
  const isAbsent = /incomplete value|missing parameters|field is required/.test(message);
  const setters = isAbsent ? [] : traits.filter((each) => propertyPath(each).length > 1);
  const suspects = setters.length > 0 ? setters : traits;
  if (suspects.length > 1 && component === undefined) return at(node, ["spec", "components"]);
  const entry = suspects[0] ?? component;
  if (entry === undefined) return undefined;
  const path = propertyPath(entry);
  return path.length > 0
    ? at(entry, path)
    : { location: locateValue(entry, ["type"]), spoils: entry.location };
}

/** The trait that the webhook names is innocent. It was to be given its component, which is incomplete. */
function inIncomplete(node: YamlNode, traitType: string): Place {
  const [only, ...others] = itemsAt(node, "spec", "components").filter((each) =>
    having("type", traitType, itemsAt(each, "traits")),
  );
  // An override or a step's input may answer it too.
  const { location } = only && others.length === 0 ? at(only, ["type"]) : at(node, ["spec", "components"]);
  return { location, spoils: node.location };
}
