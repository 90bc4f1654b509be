/** The properties that an Application leaves for later: those that an input or Helm supplies. */
import {
  isObject,
  type Json,
  type JsonObject,
  type JsonPath,
  listAt,
  stringAt,
  valueAt,
} from "../../base/json";
import { isHelmExpression } from "../../yaml/helm";
import type { DefinitionKind } from "../model";
import { pathOfKey, targetOfKey } from "./parameter-key";
import type { Component, Entry } from "./spec";

export interface Input {
  /** 0 for the component, N for its Nth trait. */
  readonly stage: number;
  readonly path: JsonPath;
  readonly from: string;
}

/** The component's own inputs, and those of the steps that apply it. */
export function inputsOf(component: Component, steps: readonly Entry[]): Input[] {
  // A generated step is made of the component's own node.
  const appliers = steps.filter(
    ({ type, properties, nodes }) =>
      type === "apply-component" &&
      properties?.component === component.name &&
      nodes[0] !== component.nodes[0],
  );
  return inputsIn([component.rest, ...appliers.map((step) => step.nodes[0].value)]);
}

/** Each holder is a component, or a step that applies it. */
export function inputsIn(holders: readonly Json[]): Input[] {
  return holders
    .flatMap((holder) => listAt(holder, "inputs"))
    .flatMap((input) => {
      const key = stringAt(input, "parameterKey");
      return key ? [{ ...targetOfKey(pathOfKey(key)), from: stringAt(input, "from") ?? "" }] : [];
    });
}

export function inputsOfStep(step: Entry): JsonPath[] {
  return listAt(step.nodes[0].value, "inputs").flatMap((input) => {
    const key = stringAt(input, "parameterKey");
    return key ? [pathOfKey(key)] : [];
  });
}

/**
 * Takes out what only holds the place of an input. In a step that may be any value. In a component or a trait
 * it is just null, which `kubectl apply` drops: KubeVela's webhook judges all else before any input comes.
 */
export function withoutPlaceholders(
  kind: DefinitionKind,
  properties: JsonObject,
  inputs: readonly JsonPath[],
): JsonObject {
  const isNull = (path: JsonPath): boolean => valueAt(properties, ...path) === null;
  if (kind !== "workflow-step") return without(properties, inputs.filter(isNull));
  // An item cannot go alone, so its whole list is left for later.
  const lists = inputs.filter((path) => typeof path.at(-1) === "number" && isNull(path));
  return without(properties, [...inputs, ...lists.map((path) => path.slice(0, -1))]);
}

/** The component as it is rendered, once these steps have given it and its traits their inputs. */
export function awaitingInputs(component: Component, steps: readonly Entry[]): Component {
  const inputs = inputsOf(component, steps);
  if (inputs.length === 0) return component;
  const cleared = (entry: Entry, stage: number): Entry => {
    const paths = inputs.filter((input) => input.stage === stage).map(({ path }) => path);
    const kind = stage === 0 ? "component" : "trait";
    return { ...entry, properties: entry.properties && withoutPlaceholders(kind, entry.properties, paths) };
  };
  const traits = component.traits.map((trait, index) => cleared(trait, index + 1));
  return { ...component, ...cleared(component, 0), traits };
}

/** Takes out the fields at these paths. An item of a list stays, so that the others keep their places. */
export function without(properties: JsonObject, paths: readonly JsonPath[]): JsonObject {
  const strip = (value: Json, within: readonly JsonPath[]): Json => {
    const below = (key: string | number): JsonPath[] =>
      within.flatMap(([first, ...rest]) => (first === key ? [rest] : []));
    if (Array.isArray(value)) return value.map((item, index) => strip(item, below(index)));
    if (!isObject(value)) return value;
    const kept = Object.entries(value).filter(([key]) => below(key).every((rest) => rest.length > 0));
    return Object.fromEntries(kept.map(([key, field]) => [key, strip(field, below(key))]));
  };
  return paths.length > 0 ? (strip(properties, paths) as JsonObject) : properties;
}

/** Takes out the fields whose value is a Helm expression, since no one can tell its type yet. */
export function withoutHelm(properties: JsonObject): { properties: JsonObject; paths: JsonPath[] } {
  const paths: JsonPath[] = [];
  const strip = (value: Json, path: JsonPath): Json => {
    if (Array.isArray(value)) return value.map((item, index) => strip(item, [...path, index]));
    if (!isObject(value)) return value;
    const kept = Object.entries(value).flatMap(([key, field]) => {
      if (typeof field !== "string" || !isHelmExpression(field))
        return [[key, strip(field, [...path, key])] as const];
      paths.push([...path, key]);
      return [];
    });
    return Object.fromEntries(kept);
  };
  return { properties: strip(properties, []) as JsonObject, paths };
}
