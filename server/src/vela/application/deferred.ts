/** The properties that an Application leaves for later: those that an input or Helm supplies. */
import {
  isObject,
  type Json,
  type JsonObject,
  type JsonPath,
  listAt,
  startsWith,
  stringAt,
} from "../../base/json";
import { isHelmExpression } from "../../yaml/helm";
import type { Finding } from "../render/findings";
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
 * Where a step's own properties may hold anything, since an input replaces it. The inputs of `apply-component`
 * go to its component, and KubeVela judges a component before any input comes.
 */
export function placeholdersIn(step: Entry): JsonPath[] {
  return step.type === "apply-component" ? [] : inputsOfStep(step);
}

/** A list's item cannot be taken out, so it is what is found there that must go. */
export function isOfPlaceholder({ property }: Finding, placeholders: readonly JsonPath[]): boolean {
  return property !== undefined && placeholders.some((path) => startsWith(property, path));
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
