/**
 * KubeVela's webhook evaluates a component and its traits as they are written, before any input or override. It lets an
 * incomplete one pass, unless a trait is then given its objects and properties.
 */
import { isObject, type Json, type JsonPath, listAt, objectAt, stringAt } from "../../base/json";
import type { Problem } from "../../base/problem";
import { shapeAt } from "../../cue/shapes/members";
import { defaultOf, type Shape } from "../../cue/shapes/shape";
import { parameterOf } from "../../vela/analysis/unit";
import { pathOfKey } from "../../vela/application/parameter-key";
import { findDefinition, resolveUse } from "../../vela/application/resolve";
import type { Component, Entry } from "../../vela/application/spec";
import { isPostDispatch } from "../../vela/definition/stored";
import type { Application } from "../../vela/model";
import { type Group, Renderer } from "../../vela/render/renderer";
import { assumedCluster } from "../../vela/render/sample-context";
import type { YamlNode } from "../../yaml/node";
import type { Core } from "../core";
import { contains } from "../rules/application/rule";
import type { Subject } from "../rules/application/subject";
import { seemsIncomplete } from "./properties";

export async function admissionProblems(
  core: Core,
  subject: Subject,
  application: Application,
): Promise<Problem[]> {
  const problems: Problem[] = [];
  // The webhook's made-up value for `db.host` goes under that very key, and fills nothing.
  const inputs = foreseenPaths(subject)
    .filter((path) => path.length === 1)
    .map(([key]) => ({ parameterKey: JSON.stringify(key) }));
  for (const component of subject.isPartial ? [] : subject.components) {
    if (!mayBeIncomplete(subject, component) || isSkipped(subject, component)) continue;
    const traits = await evaluatedTraits(core, component);
    if (traits.length === 0) continue;
    const renderer = new Renderer(core.evaluator, core.environment, application);
    await renderer.renderComponent({ ...component, traits, rest: { inputs } }, "", assumedCluster, []);
    for (const each of renderer.problems) {
      const next = traits[traits.findIndex(({ nodes }) => contains(nodes[0].location, each.location)) + 1];
      if (next === undefined || (each.code !== "missing-property" && each.code !== "unguarded-optional"))
        continue;
      const why = `KubeVela's webhook needs it for the trait ${next.type}, whatever comes later. A placeholder will do.`;
      problems.push({ ...each, message: `${each.message} ${why}` });
    }
  }
  return problems;
}

/** The entries and patches whose properties need no check of their own, because the rendering of `groups` was one. */
export function judgedByRendering(subject: Subject, groups: readonly Group[]): Set<YamlNode> {
  return new Set(
    groups.flatMap(({ kind, name, entries, uses }) => {
      const component = subject.components.find((each) => kind === "component" && each.name === name);
      return uses.flatMap(({ stored }, stage) => {
        const [written, ...patches] = entries[stage]?.nodes ?? [];
        // A patch may hide a fault of what is written, which the webhook still sees.
        const isSeen =
          patches.length > 0 && !isPostDispatch(stored) && !(component && isSkipped(subject, component));
        return isSeen || written === undefined ? patches : [written, ...patches];
      });
    }),
  );
}

/** Spares the engine where the component was rendered just so, and its shapes show that nothing is missing. */
function mayBeIncomplete(subject: Subject, component: Component): boolean {
  const nodes = [component, ...component.traits].map((each) => each.nodes[0]);
  return (
    listAt(component.rest, "inputs").length > 0 ||
    subject.sites.some((site) => nodes.includes(site.node) && seemsIncomplete(subject, site))
  );
}

/** It makes up a value for each property that the input of a top-level step, or an override, names for anyone. */
function foreseenPaths({ workflow, plan, policies }: Subject): JsonPath[] {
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

/** It does not find its way into a list. */
function leavesOf(value: Json): JsonPath[] {
  if (!isObject(value)) return Array.isArray(value) ? [] : [[]];
  return Object.entries(value).flatMap(([key, inner]) => leavesOf(inner).map((path) => [key, ...path]));
}

/** It gives up on a component with traits where it cannot make up one of those values. */
function isSkipped(subject: Subject, component: Component): boolean {
  const { environment } = subject;
  const { value: definition } = findDefinition(environment, "component", component);
  if (definition === undefined || component.traits.length === 0) return false;
  const { shape } = parameterOf(definition, environment);
  return foreseenPaths(subject).some(
    (path) =>
      (path.length > 1 || !Object.hasOwn(component.properties ?? {}, path[0] ?? "")) &&
      isHardToMakeUp(shapeAt(shape, path)),
  );
}

function isHardToMakeUp(shape: Shape): boolean {
  const [first, ...others] = shape;
  if (first === undefined || first.literal !== undefined || defaultOf(shape) !== undefined) return false;
  return others.length > 0 || (first.constraints ?? []).length > 0;
}

/** It leaves out those that wait for their workload. */
async function evaluatedTraits({ evaluator, environment }: Core, { traits }: Component): Promise<Entry[]> {
  const evaluated: Entry[] = [];
  for (const trait of traits) {
    const { value } = await resolveUse(evaluator, environment, "trait", trait);
    if (value && !isPostDispatch(value.stored)) evaluated.push(trait);
  }
  return evaluated;
}
