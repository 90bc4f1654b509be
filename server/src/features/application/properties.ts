/**
 * The properties that rendering has not judged: those after an entry that failed, of a patch that no step uses,
 * of a Policy resource, and required ones that nothing happened to read.
 */
import { isObject, type JsonPath } from "../../base/json";
import type { Problem } from "../../base/problem";
import { guarded } from "../../cue/engine/evaluator";
import { dataMembersOf } from "../../cue/shapes/members";
import { blame } from "../../vela/application/blame";
import { inputsOf, inputsOfStep } from "../../vela/application/deferred";
import { resolveUse } from "../../vela/application/resolve";
import type { PropertySite } from "../../vela/application/sites";
import { type Entry, entryOf, locateType } from "../../vela/application/spec";
import { allSteps } from "../../vela/application/workflow";
import { internalPolicies } from "../../vela/built-in";
import { contextOf } from "../../vela/context";
import { upgraded } from "../../vela/definition/older-syntax";
import { explain } from "../../vela/render/findings";
import { checkParameters } from "../../vela/render/parameters";
import { sampleContext } from "../../vela/render/sample-context";
import type { Core } from "../core";
import { isAlwaysRequired } from "../parameters/documentation";
import type { Subject } from "../rules/application/subject";
import { definitionsOf } from "../rules/application/written";
import { parameterOf } from "../../vela/analysis/unit";

/** `isRendered` says whether a site's properties have been through the engine, which then found any conflict. */
export async function propertyProblems(
  core: Core,
  subject: Subject,
  isRendered: (site: PropertySite) => boolean,
): Promise<Problem[]> {
  const problems: Problem[] = [];
  for (const site of subject.sites) {
    if (isRendered(site) && !seemsIncomplete(subject, site)) continue;
    for (const type of new Set(site.targets.map((target) => target.type))) {
      const entry = { ...entryOf(site.node), type };
      problems.push(
        ...(
          await guarded(locateType(entry), async () => ({
            problems: await check(core, subject, site, entry),
          }))
        ).problems,
      );
    }
  }
  // Whatever stopped the engine has been reported by the rendering, or belongs to the definition.
  return problems.filter(({ code }) => code !== "evaluation-stopped");
}

/** Spares the engine where the shapes show that nothing is missing. */
function seemsIncomplete({ values, environment }: Subject, site: PropertySite): boolean {
  const own = values
    .filter(({ owner }) => owner?.site === site)
    .map(({ node, expected }) => ({ value: node.value, expected }));
  const root = definitionsOf(site, environment).map((each) => ({
    value: entryOf(site.node).properties ?? {},
    expected: parameterOf(each, environment).shape,
  }));
  return [...root, ...own].some(
    ({ value, expected }) =>
      isObject(value) &&
      dataMembersOf(expected).some(
        (member) => isAlwaysRequired(member, expected) && !Object.hasOwn(value, member.name),
      ),
  );
}

async function check(
  { evaluator, environment }: Core,
  subject: Subject,
  site: PropertySite,
  entry: Entry,
): Promise<Problem[]> {
  const { value: use } = await resolveUse(evaluator, environment, site.kind, entry);
  if (use?.stored.template === undefined) return [];
  const isStep = site.kind === "workflow-step";
  const code = isStep ? use.stored.template : await upgraded(evaluator, use.stored.template);
  const template = {
    text: code.text,
    packages: isStep ? ("workflow" as const) : ("template" as const),
    libraries: evaluator.librariesFor(code.text),
    properties: entry.properties,
    deferred: suppliedLater(subject, site),
  };
  const failures = await evaluator.run(checkParameters, {
    template,
    context: contextOf(sampleContext(use.stored)),
  });
  // The controller decodes its own policies itself, and may be more lenient than their definitions.
  const isInternal = site.kind === "policy" && internalPolicies.has(entry.type);
  return failures
    .flatMap((failure) => explain(failure, code, entry.properties))
    .flatMap((finding) => {
      if (finding.code === "invalid-property")
        return [blame(entry, finding, isInternal ? "warning" : "error")];
      const isAsked = finding.code === "missing-property" && !site.isPatch && !isInternal;
      return isAsked ? [blame(entry, finding, "warning")] : [];
    });
}

/** By an input, or by a patch. */
function suppliedLater({ components, workflow, sites }: Subject, site: PropertySite): JsonPath[] {
  const own = entryOf(site.node);
  if (site.kind === "workflow-step") return inputsOfStep(own);
  const component = components.find((each) =>
    [each, ...each.traits].some(({ nodes }) => nodes[0] === site.node),
  );
  if (component === undefined) return [];
  const stage = [component, ...component.traits].findIndex(({ nodes }) => nodes[0] === site.node);
  const inputs = inputsOf(
    component,
    workflow ? allSteps(workflow).filter(({ generated }) => !generated) : [],
  );
  const patches = sites.filter(
    (each) =>
      each.isPatch &&
      each.kind === site.kind &&
      each.components.some(({ name }) => name === component.name) &&
      (stage === 0 || entryOf(each.node).type === own.type),
  );
  return [
    ...inputs.filter((input) => input.stage === stage).map(({ path }) => path),
    ...patches.flatMap(({ node }) => Object.keys(entryOf(node).properties ?? {}).map((key) => [key])),
  ];
}
