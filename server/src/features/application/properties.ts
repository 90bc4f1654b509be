/**
 * The properties that rendering has not judged: those after an entry that failed, of a patch that no step uses,
 * of a Policy resource, and required ones that nothing happened to read.
 */
import { isObject, type JsonObject, type JsonPath, valueAt, without } from "../../base/json";
import type { Problem } from "../../base/problem";
import { guarded, wasStopped } from "../../cue/engine/evaluator";
import { dataMembersOf, memberOf, shapeAt } from "../../cue/shapes/members";
import type { Shape } from "../../cue/shapes/shape";
import { parameterOf } from "../../vela/analysis/unit";
import { blame } from "../../vela/application/blame";
import { isOfPlaceholder, placeholdersIn } from "../../vela/application/deferred";
import { resolveUse } from "../../vela/application/resolve";
import { policySites, type PropertySite } from "../../vela/application/sites";
import { type Entry, entryOf, locateType } from "../../vela/application/spec";
import { internalPolicies } from "../../vela/built-in";
import { contextOf } from "../../vela/context";
import { upgraded } from "../../vela/definition/older-syntax";
import { isPostDispatch } from "../../vela/definition/stored";
import { explain, type Finding } from "../../vela/render/findings";
import { checkParameters } from "../../vela/render/parameters";
import type { Group } from "../../vela/render/renderer";
import { sampleContext } from "../../vela/render/sample-context";
import type { YamlNode } from "../../yaml/node";
import type { Core } from "../core";
import { isAlwaysRequired } from "../parameters/documentation";
import { stageOf, suppliedByInputs } from "../rules/application/input-keys";
import type { Subject } from "../rules/application/subject";
import { definitionsOf } from "../rules/application/written";
import { foreseenPaths, isSkipped } from "./foreseen";

/** The entries and patches whose properties need no check of their own, because the rendering of `groups` was one. */
export function judgedByRendering(subject: Subject, groups: readonly Group[]): Set<YamlNode> {
  const foreseen = foreseenPaths(subject);
  return new Set(
    groups.flatMap(({ kind, name, entries, uses }) => {
      const component = subject.components.find((each) => kind === "component" && each.name === name);
      const isUnseen = component !== undefined && isSkipped(component, foreseen, subject.environment);
      return uses.flatMap(({ stored }, stage) => {
        const nodes = entries[stage]?.nodes ?? [];
        // A patch may hide a fault of what is written, which the webhook still sees.
        return nodes.length > 1 && !isUnseen && !isPostDispatch(stored) ? nodes.slice(1) : nodes;
      });
    }),
  );
}

/** `isRendered` says whether a site's properties have been through the engine, which then found any conflict. */
export async function propertyProblems(
  core: Core,
  subject: Subject,
  isRendered: (site: PropertySite) => boolean,
): Promise<Problem[]> {
  const problems: Problem[] = [];
  for (const site of subject.sites) {
    if (wasStopped(problems)) break;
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
export function seemsIncomplete({ values, environment }: Subject, site: PropertySite): boolean {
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
  const findingsWith = async (
    properties: JsonObject | undefined,
    deferred: JsonPath[],
  ): Promise<Finding[]> => {
    const template = {
      text: code.text,
      packages: isStep ? ("workflow" as const) : ("template" as const),
      libraries: evaluator.librariesFor(code.text),
      properties,
      deferred,
    };
    const context = contextOf(sampleContext(use.stored));
    const failures = await evaluator.run(checkParameters, { template, context });
    return failures.flatMap((failure) => explain(failure, code, properties));
  };
  const later = [...suppliedByInputs(subject, site), ...suppliedByPatches(subject, site)];
  const placeholders = isStep ? placeholdersIn(entry) : [];
  const properties = entry.properties && without(entry.properties, placeholders);
  const findings = await findingsWith(properties, later);

  // CUE stops at a conflict, so what is missing shows only without the refused properties.
  const refused = findings.flatMap(({ code, property = [] }) =>
    code === "invalid-property"
      ? [property.slice(0, property.findLastIndex((step) => typeof step === "string") + 1)]
      : [],
  );
  if (refused.length > 0) {
    const { shape } = parameterOf(use.stored.definition, environment);
    const hidden = await findingsWith(without(properties ?? {}, refused), [...later, ...refused]);
    findings.push(
      ...hidden.filter((each) => each.code === "missing-property" && isRequiredIn(shape, each.property)),
    );
  }

  // The controller decodes its own policies itself, and may be more lenient than their definitions.
  const isInternal = site.kind === "policy" && internalPolicies.has(entry.type);
  return findings.flatMap((finding) => {
    if (isOfPlaceholder(finding, placeholders)) return [];
    if (finding.code === "invalid-property") return [blame(entry, finding, isInternal ? "warning" : "error")];
    const isAsked =
      finding.code === "missing-property" && !isInternal && (!site.isPatch || addsTrait(subject, site));
    return isAsked ? [blame(entry, finding, "warning")] : [];
  });
}

/** Whatever the other properties are. */
function isRequiredIn(parameter: Shape, property: JsonPath = []): boolean {
  const holder = shapeAt(parameter, property.slice(0, -1));
  const member = memberOf(holder, String(property.at(-1)));
  return member !== undefined && isAlwaysRequired(member, holder);
}

/** Whether a patch gives a component a trait that it did not have, and so must give all its properties. */
function addsTrait({ components }: Subject, site: PropertySite): boolean {
  if (site.kind !== "trait" || valueAt(site.node.value, "disable") === true) return false;
  const { type } = entryOf(site.node);
  return site.components.some(
    ({ name }) => !components.find((each) => each.name === name)?.traits.some((trait) => trait.type === type),
  );
}

function suppliedByPatches({ components, sites, policies, plan }: Subject, site: PropertySite): JsonPath[] {
  if (site.kind === "workflow-step") return [];
  const { type } = entryOf(site.node);
  const component = components.find((each) => stageOf(each, site) >= 0);
  const targets = component ? [component] : site.components;
  const resources = (plan?.policies ?? []).filter(({ name }) => !policies.some((own) => own.name === name));
  return [
    ...sites,
    ...policySites(
      resources.map(({ nodes }) => nodes[0]),
      components,
    ),
  ]
    .filter(
      (each) =>
        each !== site &&
        each.isPatch &&
        each.kind === site.kind &&
        each.components.some(({ name }) => targets.some((target) => target.name === name)) &&
        (site.kind === "component" || entryOf(each.node).type === type),
    )
    .flatMap(({ node }) => Object.keys(entryOf(node).properties ?? {}).map((key) => [key]));
}
