/**
 * KubeVela's webhook evaluates a component as it is written, before any input or override. It lets an incomplete
 * one pass, unless a trait is then given its objects and properties.
 */
import { listAt, objectAt, stringAt } from "../../base/json";
import type { Problem } from "../../base/problem";
import { resolveUse } from "../../vela/application/resolve";
import type { Component, Entry } from "../../vela/application/spec";
import { isPostDispatch } from "../../vela/definition/stored";
import type { Application } from "../../vela/model";
import { Renderer } from "../../vela/render/renderer";
import { assumedCluster } from "../../vela/render/sample-context";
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
  const inputs = foreseenKeys(subject).map((parameterKey) => ({ parameterKey }));
  for (const component of subject.isPartial ? [] : subject.components) {
    const site = subject.sites.find(({ node }) => node === component.nodes[0]);
    const trait = site && seemsIncomplete(subject, site) && (await firstEvaluated(core, component));
    if (!trait) continue;
    const renderer = new Renderer(core.evaluator, core.environment, application);
    await renderer.renderComponent(
      { ...component, traits: [trait], rest: { inputs } },
      "",
      assumedCluster,
      [],
    );
    const why = `KubeVela's webhook needs it for the trait ${trait.type}, whatever comes later. A placeholder will do.`;
    for (const each of renderer.problems)
      if (each.code === "missing-property" && !contains(trait.nodes[0].location, each.location))
        problems.push({ ...each, message: `${each.message} ${why}` });
  }
  return problems;
}

/** It makes up a value for each property that the input of a top-level step, or an override, names for anyone. */
function foreseenKeys({ workflow, policies }: Subject): string[] {
  const steps = workflow?.steps.filter(({ generated }) => !generated) ?? [];
  const patches = policies
    .filter(({ type }) => type === "override")
    .flatMap(({ properties }) => listAt(properties, "components"));
  return [
    ...steps
      .flatMap(({ nodes }) => listAt(nodes[0].value, "inputs"))
      .flatMap((input) => stringAt(input, "parameterKey") ?? []),
    // It does not find its way into a list.
    ...patches
      .flatMap((patch) => Object.entries(objectAt(patch, "properties") ?? {}))
      .flatMap(([key, value]) => (Array.isArray(value) ? [] : key)),
  ];
}

async function firstEvaluated(
  { evaluator, environment }: Core,
  { traits }: Component,
): Promise<Entry | undefined> {
  for (const trait of traits) {
    const { value } = await resolveUse(evaluator, environment, "trait", trait);
    if (value && !isPostDispatch(value.stored)) return trait;
  }
  return undefined;
}
