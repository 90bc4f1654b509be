/** The names by which components and steps wait for each other. */
import { stringAt } from "../../../base/json";
import type { Location } from "../../../base/span";
import type { Component, Entry } from "../../../vela/application/spec";
import { allSteps, type Step } from "../../../vela/application/workflow";
import { itemsAt } from "../../../vela/read/yaml-form";
import { nodeAt } from "../../../yaml/navigate";
import type { YamlNode } from "../../../yaml/node";
import type { Subject } from "./subject";

export interface Name {
  readonly text: string;
  readonly location: Location;
}

export function namesOf(nodes: readonly (YamlNode | undefined)[]): Name[] {
  return nodes.flatMap((node) =>
    node && typeof node.value === "string" && node.value !== ""
      ? [{ text: node.value, location: node.location }]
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

/** An input may pick a field of an output. */
export function gives(entry: Entry, input: Name): boolean {
  return outputsOf(entry).some(({ text }) => input.text === text || input.text.startsWith(`${text}.`));
}

/** Those that are written out, with their sub-steps. */
export function writtenSteps({ workflow }: Subject): Step[] {
  return workflow && workflow.origin !== "generated" ? allSteps(workflow) : [];
}

/** KubeVela also files a step's status under its property `name`, or else `component`. */
export function namesOfStep({ name, properties }: Step): string[] {
  return [name, ...[stringAt(properties, "name") || stringAt(properties, "component") || []].flat()];
}

export function appliedBy({ type, properties }: Step, { components }: Subject): Component | undefined {
  return type === "apply-component"
    ? components.find(({ name }) => name === properties?.component)
    : undefined;
}
