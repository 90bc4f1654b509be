import type { Application } from "../model";
import { componentsOf, type Entry, policiesOf } from "./spec";

/**
 * A component or trait as it is written, if an override has changed its properties. Once the workflow has
 * finished, the controller gives those to the status blocks. With a `health` policy it evaluates them no more.
 */
export function beforeOverrides(application: Application, { type, nodes }: Entry): Entry | undefined {
  if (nodes.length === 1 || policiesOf(application).some((policy) => policy.type === "health"))
    return undefined;
  return componentsOf(application)
    .flatMap((component) => [component, ...component.traits])
    .find((written) => written.nodes[0] === nodes[0] && written.type === type);
}
