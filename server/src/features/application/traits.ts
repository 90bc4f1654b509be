/** The checks on a component's traits that need its rendered objects. */
import { stringAt } from "../../base/json";
import { type Problem, problem } from "../../base/problem";
import { findDefinition } from "../../vela/application/resolve";
import { type Entry, locateType } from "../../vela/application/spec";
import { appliesTo, fitOf } from "../../vela/application/trait-fit";
import { isPostDispatch } from "../../vela/definition/stored";
import type { Environment } from "../../vela/environment";
import type { Resource } from "../../vela/model";
import type { Group } from "../../vela/render/application";

/** By stage. Without a rendered `workload`, the component's own word counts. */
export function misfits(
  entries: readonly Entry[],
  environment: Environment,
  workload?: Resource,
): Map<number, Problem> {
  const [component, ...traits] = entries;
  const definition = component && findDefinition(environment, "component", component).value;
  const [apiVersion, kind] = [stringAt(workload, "apiVersion"), stringAt(workload, "kind")];
  const found = new Map<number, Problem>();
  if (component === undefined || definition === undefined) return found;

  const rendered = apiVersion && kind ? { apiVersion, kind } : undefined;
  for (const [index, entry] of traits.entries()) {
    const trait = findDefinition(environment, "trait", entry).value;
    if (trait === undefined || fitOf(trait, definition, environment, rendered) !== "misfit") continue;
    const message = `The trait ${entry.type} applies to ${appliesTo(trait).join(", ")}, and ${component.name} is a ${kind ?? component.type}.`;
    const related = [{ location: trait.location, message: `${entry.type} says so in appliesToWorkloads` }];
    found.set(index + 1, {
      ...problem("warning", "inapplicable-trait", locateType(entry), message),
      related,
    });
  }
  return found;
}

/** The webhook refuses these, though a dry run does not. It skips a trait that waits for its workload. */
export function repeatedOutputs({ entries, uses, objects: all }: Group): Problem[] {
  const objects = all.filter(
    ({ stage }) => !uses.some(({ stored }, index) => index === stage && isPostDispatch(stored)),
  );
  return objects.flatMap((object) => {
    const first = objects.find(({ key }) => key === object.key) ?? object;
    const [earlier, later] = [entries[first.stage], entries[object.stage]];
    if (first === object || earlier === undefined || later === undefined) return [];
    const message = `${later.type} adds outputs.${object.key}, as ${earlier.type} does already. KubeVela refuses a duplicate key.`;
    const related = [{ location: locateType(earlier), message: "The first that has it" }];
    return [{ ...problem("error", "duplicate-name", locateType(later), message), related }];
  });
}
