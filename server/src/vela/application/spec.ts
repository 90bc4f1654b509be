/** An Application's spec as KubeVela decodes it, with the YAML that each part came from. */
import { isObject, type JsonObject, type JsonPath, objectAt, stringAt, valueAt } from "../../base/json";
import { type Problem, problem } from "../../base/problem";
import type { Location } from "../../base/span";
import { itemsAt, locateKey, locateValue, nodeAt } from "../../yaml/navigate";
import type { YamlNode } from "../../yaml/node";
import { internalPolicies, internalSteps } from "../built-in";
import type { ApplicationFacts } from "../context";
import type { Application, DefinitionKind, Referable } from "../model";
import { mismatches, type Structure } from "../structure";
import { documentSchemas } from "./document-schema";
import { structureOf } from "./schema-parts";

/** A component, trait, policy or step. */
export interface Entry {
  readonly name: string;
  readonly type: string;
  readonly properties?: JsonObject;
  /** Where it is written, then each `override` that changed it. */
  readonly nodes: readonly [YamlNode, ...YamlNode[]];
}

export interface Component extends Entry {
  readonly traits: readonly Entry[];
  /** Its other fields, such as `dependsOn` and `inputs`. */
  readonly rest: JsonObject;
}

export function invalidApplication(location: Location, message: string): Problem {
  return problem("error", "invalid-application", location, message);
}

/** What does not decode into `structure`, at `path` below `node`. Only `strict` decoding minds unknown fields. */
export function decodingProblems(
  node: YamlNode,
  path: JsonPath,
  structure: Structure,
  strict = true,
): Problem[] {
  return mismatches(valueAt(node.value, ...path), structure, path)
    .filter(({ unknownField }) => strict || !unknownField)
    .map(({ unknownField, path, message }) =>
      invalidApplication((unknownField ? locateKey : locateValue)(node, path), message),
    );
}

export function structureProblems(document: Application | Referable): Problem[] {
  if ("form" in document)
    return decodingProblems(document.form.node, [], structureOf(documentSchemas.Application));
  return decodingProblems(document.node, [], structureOf(documentSchemas[document.kind]));
}

export function factsOf({ name, form: { node } }: Application): ApplicationFacts {
  const texts = (map: string): JsonObject =>
    Object.fromEntries(
      Object.entries(objectAt(node.value, "metadata", map) ?? {}).map(([key, text]) => [key, text ?? ""]),
    );
  return {
    name,
    namespace: stringAt(node.value, "metadata", "namespace") || "default",
    labels: texts("labels"),
    annotations: texts("annotations"),
    revision: stringAt(node.value, "status", "latestRevision", "name") ?? "",
  };
}

export function entryOf(node: YamlNode): Entry {
  const { value } = node;
  const [name = "", type = ""] = [stringAt(value, "name"), stringAt(value, "type")];
  return { name, type, properties: objectAt(value, "properties"), nodes: [node] };
}

export function componentsOf({ form }: Application): Component[] {
  return itemsAt(form.node, "spec", "components").map((node) => ({
    ...entryOf(node),
    traits: itemsAt(node, "traits").map(entryOf),
    rest: isObject(node.value) ? node.value : {},
  }));
}

export function policiesOf({ form }: Application): Entry[] {
  return itemsAt(form.node, "spec", "policies")
    .map(entryOf)
    .map((policy, index) => ({ ...policy, name: policy.name || `${policy.type}-auto-gen-${index}` }));
}

/** Every entry that needs a definition, as written. */
export function entriesOf(application: Application): { kind: DefinitionKind; entry: Entry }[] {
  const components = componentsOf(application);
  const steps = itemsAt(application.form.node, "spec", "workflow", "steps").flatMap((node) => [
    node,
    ...itemsAt(node, "subSteps"),
  ]);
  const groups: [DefinitionKind, Entry[]][] = [
    ["component", components],
    ["trait", components.flatMap(({ traits }) => traits)],
    ["policy", policiesOf(application).filter(({ type }) => !internalPolicies.has(type))],
    ["workflow-step", steps.map(entryOf).filter(({ type }) => !internalSteps.has(type))],
  ];
  return groups.flatMap(([kind, entries]) => entries.map((entry) => ({ kind, entry })));
}

export function locateType({ nodes }: Entry): Location {
  return locateValue(nodes[0], ["type"]);
}

/** The last place that sets a property; where none does, the key under which it belongs. */
export function locateProperty({ nodes }: Entry, path: JsonPath): Location {
  const setter = nodes.findLast((node) => nodeAt(node, "properties", ...path) !== undefined);
  const node = setter ?? nodes[0];
  return locateValue(node, nodeAt(node, "properties") ? ["properties", ...path] : ["type"]);
}
