/** The names by which components and steps refer to each other, and what answers to them. */
import { stringAt } from "../../base/json";
import type { Location } from "../../base/span";
import { itemsAt, nodeAt } from "../../yaml/navigate";
import type { YamlNode } from "../../yaml/node";
import { splitType } from "../revision";
import type { Component, Entry } from "./spec";
import type { Step } from "./workflow";

export interface Name {
  readonly text: string;
  readonly location: Location;
  readonly node: YamlNode;
}

export function namesOf(nodes: readonly (YamlNode | undefined)[]): Name[] {
  return nodes.flatMap((node) =>
    node && typeof node.value === "string" && node.value !== ""
      ? [{ text: node.value, location: node.location, node }]
      : [],
  );
}

export function dependenciesOf({ nodes }: Entry): Name[] {
  return namesOf(itemsAt(nodes[0], "dependsOn"));
}

export function inputsOf({ nodes }: Entry): Name[] {
  return namesOf(itemsAt(nodes[0], "inputs").map((input) => nodeAt(input, "from")));
}

export function outputsOf({ nodes }: Entry): Name[] {
  return namesOf(itemsAt(nodes[0], "outputs").map((output) => nodeAt(output, "name")));
}

/** An input's `from` is the name of an output, or a path into one. */
export function reads(from: string, output: string): boolean {
  return from.startsWith(output) && /^($|[.[])/.test(from.slice(output.length));
}

/** A step has these from the start, and so need not wait for them. */
export function readsOwnValue(from: string): boolean {
  return reads(from, "context") || reads(from, "parameter");
}

/** KubeVela also files a step's status under its property `name`, or else `component`, but not a sub-step's. */
export function namesOfStep({
  name,
  type,
  properties,
  isSubStep,
}: Entry & Pick<Step, "isSubStep">): string[] {
  // Other sub-steps have the second name for a moment, which may be enough.
  if (isSubStep && type === "apply-component") return [name];
  return [name, ...[stringAt(properties, "name") || stringAt(properties, "component") || []].flat()];
}

export function appliedBy(
  { type, properties }: Entry,
  components: readonly Component[],
): Component | undefined {
  return type === "apply-component"
    ? components.find(({ name }) => name === properties?.component)
    : undefined;
}

/** Any other step that applies components takes no notice of their `dependsOn`, `inputs` and `outputs`. */
export function followsWiring({ type }: Entry): boolean {
  return ["apply-component", "deploy"].includes(splitType(type).name);
}
