/** The properties that will be set later, for which KubeVela's webhook makes up values. */
import { isObject, type Json, type JsonPath, listAt, objectAt, stringAt } from "../../base/json";
import { shapeAt } from "../../cue/shapes/members";
import { defaultOf, type Shape } from "../../cue/shapes/shape";
import { parameterOf } from "../../vela/analysis/unit";
import { pathOfKey } from "../../vela/application/parameter-key";
import { findDefinition } from "../../vela/application/resolve";
import type { Component } from "../../vela/application/spec";
import type { Environment } from "../../vela/environment";
import type { Subject } from "../rules/application/subject";

/** Those that the input of a top-level step, or an override, names for any component. */
export function foreseenPaths({ workflow, plan, policies }: Subject): JsonPath[] {
  const steps = workflow?.steps.filter(({ generated }) => !generated) ?? [];
  const patches = (plan?.policies ?? policies)
    .filter(({ type }) => type === "override")
    .flatMap(({ properties }) => listAt(properties, "components"));
  return [
    ...steps
      .flatMap(({ nodes }) => listAt(nodes[0].value, "inputs"))
      .map((input) => pathOfKey(stringAt(input, "parameterKey") ?? "")),
    ...patches.flatMap((patch) => leavesOf(objectAt(patch, "properties") ?? {})),
  ];
}

/** The webhook does not find its way into a list. */
function leavesOf(value: Json): JsonPath[] {
  if (!isObject(value)) return Array.isArray(value) ? [] : [[]];
  return Object.entries(value).flatMap(([key, inner]) => leavesOf(inner).map((path) => [key, ...path]));
}

/** The webhook passes a component with traits unseen if it cannot make up one of the values. */
export function isSkipped(
  component: Component,
  foreseen: readonly JsonPath[],
  environment: Environment,
): boolean {
  if (component.traits.length === 0 || foreseen.length === 0) return false;
  const { value: definition } = findDefinition(environment, "component", component);
  if (definition === undefined) return false;
  const { shape } = parameterOf(definition, environment);
  return foreseen.some(
    (path) =>
      (path.length > 1 || !Object.hasOwn(component.properties ?? {}, path[0] ?? "")) &&
      isHardToMakeUp(shapeAt(shape, path)),
  );
}

/** As `getDefaultForMissingParameter` in KubeVela finds. */
function isHardToMakeUp(shape: Shape): boolean {
  const [first, ...others] = shape;
  if (first === undefined || first.literal !== undefined || defaultOf(shape) !== undefined) return false;
  return others.length > 0 || (first.constraints ?? []).length > 0;
}
