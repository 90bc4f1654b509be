/** Turns a case's `context`, `workload` and `returns` into what rendering takes. */
import { isObject, type Json, type JsonObject, type JsonPath, objectAt, stringAt } from "../../base/json";
import { hasErrors, type Outcome, type Problem } from "../../base/problem";
import type { Evaluator } from "../../cue/engine/evaluator";
import { itemsAt, locateKey, nodeAt } from "../../yaml/navigate";
import type { YamlMap, YamlNode } from "../../yaml/node";
import { type ContextField, contextFields, type Place } from "../analysis/context-fields";
import { resolveUse } from "../application/resolve";
import { type Entry, entryOf } from "../application/spec";
import { isApplicationScoped, type Stored } from "../definition/stored";
import type { Catalog } from "../model";
import type { Setting } from "../render/alone";
import type { Use } from "../render/component";
import type { Owner } from "../render/metadata";
import { sampleOwner } from "../render/sample-context";
import { standInOf } from "../render/stand-in";
import { formProblems, unknownKey } from "./form";
import { type Case, invalidCase } from "./model";
import { componentSchema } from "./schema";

export interface Workload {
  readonly form: "component" | "manifest";
  /** From the case. */
  readonly path: JsonPath;
  readonly node: YamlNode;
}

/** It stands right under `workload`, or under a key that names its form. */
export function workloadOf(testCase: YamlMap): Workload | undefined {
  const node = nodeAt(testCase, "workload");
  if (node === undefined || node.value === null) return undefined;
  for (const form of ["component", "manifest"] as const) {
    const inner = nodeAt(node, form);
    if (inner && node.kind === "map" && node.entries.length === 1)
      return { form, path: ["workload", form], node: inner };
  }
  const isManifest = ["apiVersion", "kind", "metadata", "spec"].some((key) => nodeAt(node, key));
  return { form: isManifest ? "manifest" : "component", path: ["workload"], node };
}

/** The component, then its traits. A bare name is a component without properties. */
export function entriesOf({ form, node }: Workload): Entry[] {
  if (form === "manifest") return [];
  if (typeof node.value === "string") return [{ name: "", type: node.value, nodes: [node] }];
  return [node, ...itemsAt(node, "traits")].map(entryOf);
}

function placeOf(stored: Stored): Place {
  const { kind } = stored.definition;
  if (kind === "policy" && isApplicationScoped(stored)) return "application-policy";
  return kind === "workload" ? "component" : kind;
}

/** The others follow from the rest of the case. */
export function settableFields(place: Place): ContextField[] {
  const derived = place === "trait" ? ["output", "outputs", "parameter"] : ["parameter"];
  return contextFields.filter(({ name, places }) => places.includes(place) && !derived.includes(name));
}

export async function settingOf(
  evaluator: Evaluator,
  catalog: Catalog,
  stored: Stored,
  { node }: Case,
): Promise<Outcome<Setting>> {
  const workload = workloadOf(node);
  const problems = [
    ...contextProblems(node, stored),
    ...(workload ? workloadProblems(node, workload, stored) : []),
  ];
  if (problems.length > 0) return { problems };

  const uses: Use[] = [];
  for (const [index, entry] of (workload ? entriesOf(workload) : []).entries()) {
    const use = await resolveUse(evaluator, catalog, index === 0 ? "component" : "trait", entry);
    problems.push(...use.problems);
    if (use.value === undefined) return { problems };
    uses.push(use.value);
  }
  if (hasErrors(problems)) return { problems };
  const written = workload?.node.value;
  if (workload?.form === "manifest" && isObject(written)) uses.push(standInOf(written, {}, stored).use);
  const [first, ...others] = uses;
  const context = objectAt(node.value, "context") ?? {};
  const name =
    workload?.form === "manifest" ? stringAt(written, "metadata", "name") : stringAt(written, "name");
  const returns = Object.entries(objectAt(node.value, "returns") ?? {}).map(
    ([call, result]) => [call, unwrapped(result, "$returns")] as const,
  );
  const value: Setting = {
    owner: ownerOf(context, name, placeOf(stored)),
    context,
    returns: returns.length > 0 ? Object.fromEntries(returns) : undefined,
    workload: first && { uses: [first, ...others], isStandIn: workload?.form === "manifest" },
  };
  return { value, problems };
}

/** People write a call's data with the wrapper that the template has, or without. */
function unwrapped(value: Json, wrapper: string): Json {
  return isObject(value) && Object.keys(value).join() === wrapper ? (value[wrapper] ?? null) : value;
}

/** Names and labels of the objects follow the context, as they would on a cluster. */
function ownerOf(context: JsonObject, workloadName: string | undefined, place: Place): Owner {
  const sample = sampleOwner.application;
  const isApplication = place === "workflow-step" || place === "application-policy";
  const name =
    stringAt(context, "appName") ?? (isApplication ? stringAt(context, "name") : undefined) ?? sample.name;
  return {
    name: stringAt(context, "name") ?? workloadName ?? sampleOwner.name,
    application: {
      name,
      namespace: stringAt(context, "namespace") ?? sample.namespace,
      labels: objectAt(context, "appLabels") ?? {},
      annotations: objectAt(context, "appAnnotations") ?? {},
      revision: stringAt(context, "appRevision") ?? `${name}-v1`,
    },
  };
}

const elsewhere = new Map([
  ["output", "Use workload for what a trait is put on, and live for what status blocks see."],
  ["outputs", "Use workload for what a trait is put on, and live for what status blocks see."],
  ["parameter", "Use properties."],
]);

function contextProblems(testCase: YamlMap, stored: Stored): Problem[] {
  const context = nodeAt(testCase, "context");
  const fields = settableFields(placeOf(stored));
  return (context?.kind === "map" ? context.entries : []).flatMap(({ key, keyLocation }) => {
    const field = fields.find(({ name }) => name === key);
    if (field) return formProblems(testCase, ["context", key], schemaOf(field));
    const advice = elsewhere.get(key);
    if (advice) return [invalidCase(keyLocation, `A case cannot set context.${key}. ${advice}`)];
    const message = `The context of a ${stored.definition.kind} has no field ${key}.`;
    return [
      unknownKey(
        keyLocation,
        key,
        fields.map(({ name }) => name),
        message,
      ),
    ];
  });
}

function schemaOf({ type }: ContextField): Json {
  if (type === "[string]: string") return { type: "object", additionalProperties: { type: "string" } };
  return type === "string" ? { type } : {};
}

function workloadProblems(
  testCase: YamlMap,
  { form, path, node }: Workload,
  { definition }: Stored,
): Problem[] {
  const fault = (message: string): Problem[] => [invalidCase(locateKey(testCase, path), message)];
  if (definition.kind !== "trait")
    return fault(`Only a trait is put on a workload, and ${definition.name} is a ${definition.kind}.`);
  if (form === "manifest") {
    const isWhole = stringAt(node.value, "apiVersion") && stringAt(node.value, "kind");
    return isWhole ? [] : fault("A manifest needs apiVersion and kind.");
  }
  if (typeof node.value === "string") return [];
  const problems = formProblems(testCase, path, componentSchema);
  if (problems.length > 0 || stringAt(node.value, "type")) return problems;
  return fault("A workload is a component with a type, or a manifest with apiVersion and kind.");
}
