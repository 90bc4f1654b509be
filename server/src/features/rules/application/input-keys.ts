/** The properties that `parameterKey`s name. */
import type { JsonPath } from "../../../base/json";
import type { MappedText } from "../../../base/mapped-text";
import { inputsOf, inputsOfStep } from "../../../vela/application/deferred";
import { pathOfKey, targetOfKey } from "../../../vela/application/parameter-key";
import type { PropertySite } from "../../../vela/application/sites";
import { type Component, type Entry, entryOf } from "../../../vela/application/spec";
import { appliedBy } from "../../../vela/application/wiring";
import { textAt } from "../../../vela/read/yaml-form";
import { itemsAt } from "../../../yaml/navigate";
import { type Subject, writtenSteps } from "./subject";
import { type Owner, ownerOf } from "./written";

export interface InputKey {
  readonly key: MappedText;
  readonly from?: MappedText;
  readonly owner: Owner;
  /** The end of the key, which lies within the owner's properties. */
  readonly path: JsonPath;
  /** A `deploy` step fills it, and takes the whole key for a path within the component's properties. */
  readonly isDeployed: boolean;
}

export function inputKeysOf(subject: Subject): InputKey[] {
  const { components, sites, waits, environment } = subject;
  function keysOf(
    holder: Entry,
    stages: readonly Entry[],
    takesPrefix: boolean,
    isDeployed = false,
  ): InputKey[] {
    return itemsAt(holder.nodes[0], "inputs").flatMap((input) => {
      const key = textAt(input, "parameterKey");
      const whole = pathOfKey(key?.text ?? "");
      const { stage, path } = takesPrefix ? targetOfKey(whole) : { stage: 0, path: whole };
      const site = sites.find(({ node }) => node === stages[stage]?.nodes[0]);
      return key && site
        ? [{ key, from: textAt(input, "from"), owner: ownerOf(site, environment), path, isDeployed }]
        : [];
    });
  }
  return [
    ...components.flatMap((component) => {
      const isDeployed = waits.isDeployed(component);
      return keysOf(component, [component, ...component.traits], !isDeployed, isDeployed);
    }),
    ...writtenSteps(subject).flatMap((step) => {
      if (step.type !== "apply-component") return keysOf(step, [step], false);
      const component = appliedBy(step, components);
      return component ? keysOf(step, [component, ...component.traits], true) : [];
    }),
  ];
}

/** The properties of a step, a component or a trait that inputs will set. */
export function suppliedByInputs(subject: Subject, site: PropertySite): JsonPath[] {
  if (site.kind === "workflow-step") return inputsOfStep(entryOf(site.node));
  const component = subject.components.find((each) => stageOf(each, site) >= 0);
  if (component === undefined) return [];
  return inputsOf(component, writtenSteps(subject))
    .filter(({ stage }) => stage === stageOf(component, site))
    .map(({ path }) => path);
}

/** 0 for the component's own properties, N for its Nth trait's, and -1 for any others. */
export function stageOf(component: Component, { node }: PropertySite): number {
  return [component, ...component.traits].findIndex(({ nodes }) => nodes[0] === node);
}
