/**
 * KubeVela's webhook evaluates a component and its traits as they are written, before any input or override. It lets an
 * incomplete one pass, unless a trait is then given its objects and properties.
 */
import type { Problem } from "../../base/problem";
import { inputsOf } from "../../vela/application/deferred";
import { resolveUse } from "../../vela/application/resolve";
import type { Component, Entry } from "../../vela/application/spec";
import { isPostDispatch } from "../../vela/definition/stored";
import type { Application } from "../../vela/model";
import { Renderer } from "../../vela/render/renderer";
import { assumedCluster } from "../../vela/render/sample-context";
import type { Core } from "../core";
import { contains } from "../rules/application/rule";
import { type Subject, writtenSteps } from "../rules/application/subject";
import { foreseenPaths, isSkipped } from "./foreseen";
import { seemsIncomplete } from "./properties";

export async function admissionProblems(
  core: Core,
  subject: Subject,
  application: Application,
): Promise<Problem[]> {
  const problems: Problem[] = [];
  const foreseen = foreseenPaths(subject);
  // The webhook's made-up value for `db.host` goes under that very key, and fills nothing.
  const inputs = foreseen
    .filter((path) => path.length === 1)
    .map(([key]) => ({ parameterKey: JSON.stringify(key) }));
  for (const component of subject.isPartial ? [] : subject.components) {
    if (component.traits.length === 0 || !mayBeIncomplete(subject, component)) continue;
    if (isSkipped(component, foreseen, subject.environment)) continue;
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

/** Spares the engine where the component was rendered just so, and its shapes show that nothing is missing. */
function mayBeIncomplete(subject: Subject, component: Component): boolean {
  const nodes = [component, ...component.traits].map((each) => each.nodes[0]);
  return (
    inputsOf(component, writtenSteps(subject)).length > 0 ||
    subject.sites.some(
      (site) => site.isPatch && site.components.some(({ name }) => name === component.name),
    ) ||
    subject.sites.some((site) => nodes.includes(site.node) && seemsIncomplete(subject, site))
  );
}

/** The webhook leaves out the traits that wait for their workload. */
async function evaluatedTraits({ evaluator, environment }: Core, { traits }: Component): Promise<Entry[]> {
  const evaluated: Entry[] = [];
  for (const trait of traits) {
    const { value } = await resolveUse(evaluator, environment, "trait", trait);
    if (value && !isPostDispatch(value.stored)) evaluated.push(trait);
  }
  return evaluated;
}
