/** Health, message and details: for a given context, or for each state of the rendered objects. */
import { isDeepStrictEqual } from "node:util";
import { isObject, type JsonObject } from "../base/json";
import { distinct, type Outcome, type Problem } from "../base/problem";
import { guarded } from "../cue/engine/evaluator";
import { stateName } from "../kubernetes/states";
import { isTerraform, type Stored, withStored } from "../vela/definition/stored";
import type { Application, Definition } from "../vela/model";
import { readableBy } from "../vela/reads";
import { renderAlone, type RenderedAlone } from "../vela/render/alone";
import { renderApplication } from "../vela/render/application";
import type { Use } from "../vela/render/component";
import type { PlacedGroup } from "../vela/render/placements";
import { beforeOverrides } from "../vela/application/overridden";
import { factsOf } from "../vela/application/spec";
import {
  type StateReport,
  type StateStatus,
  statusInStates,
  statusWarning,
  type Subject,
  subjectAlone,
} from "../vela/status/states";
import { hasStatusBlocks, statusOf, type StatusResult } from "../vela/status/status";
import type { YamlNode } from "../yaml/node";
import { writeYaml } from "../yaml/write";
import type { Core, Item } from "./core";
import { fallbackNote, placementsInstead } from "./dry-run-fallback";
import { type Answer, comment, documents, notes, withProperties } from "./text";

export function statusInContext(
  { evaluator }: Core,
  definition: Definition,
  context: JsonObject,
  properties?: YamlNode,
): Promise<Outcome<Answer>> {
  return withStored(evaluator, definition, async (stored) => {
    const { status, faults } = await statusOf(
      evaluator,
      stored,
      context,
      isObject(properties?.value) ? properties.value : undefined,
    );
    const data = { ...status };
    return { value: { data, text: writeYaml(data) }, problems: faults.map((fault) => statusWarning(fault)) };
  });
}

export function status(core: Core, item: Item, properties?: YamlNode): Promise<Outcome<Answer>> {
  if (item.type === "application") return applicationStatus(core, item);
  return withStored(core.evaluator, item, (stored) => definitionStatus(core, stored, properties));
}

export function hasStatus({ kind }: Definition): boolean {
  return kind !== "policy" && kind !== "workflow-step";
}

async function definitionStatus(core: Core, stored: Stored, given?: YamlNode): Promise<Outcome<Answer>> {
  const { kind, name } = stored.definition;
  if (!hasStatus(stored.definition)) {
    return {
      value: { data: [], text: notes(`A ${kind.replace("-", " ")} such as ${name} has no status blocks.`) },
      problems: [],
    };
  }
  const rendered = await renderAlone(core.evaluator, stored, given);
  if (rendered.value === undefined) return { problems: rendered.problems };
  const { value, problems } = await statesAnswer(core, subjectAlone(stored, rendered.value), rendered.value);
  return { value, problems: [...rendered.problems, ...problems] };
}

export async function statesAnswer(
  { evaluator, environment }: Core,
  subject: Subject,
  rendered: RenderedAlone,
): Promise<Outcome<Answer>> {
  const { stored } = subject;
  if (stored.definition.kind !== "trait" && rendered.objects.length === 0)
    return { value: { data: [], text: notes(...rendered.notes) }, problems: [] };
  const { value, problems } = await statusInStates(evaluator, subject, environment.kinds);
  const plain = reportsStatus(stored)
    ? ""
    : notes("It has no healthPolicy, customStatus or details, so it is always healthy.");
  return {
    value: value && {
      data: statesData(value),
      text: withProperties(stored.definition, rendered, plain + statesText(value)),
    },
    problems,
  };
}

/** Its data has an entry for each component, and for each trait that has status blocks. */
async function applicationStatus(core: Core, application: Application): Promise<Outcome<Answer>> {
  const { evaluator, environment } = core;
  const rendered = await groupsOf(core, application);
  if (rendered.value === undefined) return { problems: rendered.problems };
  const problems: Problem[] = [...rendered.problems];
  const data: JsonObject[] = [];
  const texts: string[] = [];
  for (const group of rendered.value.groups.filter(({ kind }) => kind === "component")) {
    for (const [stage, use] of group.uses.entries()) {
      const { stored, type } = use;
      if (stage > 0 && !reportsStatus(stored)) continue;
      const subject = subjectIn(application, group, stage, use);
      const report = await guarded(application.location, () =>
        statusInStates(evaluator, subject, environment.kinds),
      );
      problems.push(...report.problems);
      if (report.value === undefined) continue;
      data.push({
        component: group.name,
        ...(group.delivery && { placement: group.delivery.placement.id }),
        ...(stage > 0 && { trait: type }),
        states: statesData(report.value),
      });
      const title = `Application ${application.name}${group.deployment}, component ${group.name}${stage > 0 ? `, trait ${type}` : ""}`;
      texts.push(comment(title) + overrideNote(subject, use) + statesText(report.value));
    }
  }
  const text =
    texts.length > 0 || !rendered.value.complete
      ? (rendered.value.note ? notes(rendered.value.note) : "") + documents(texts)
      : notes(`${application.name} has no component with a status.`);
  return { value: { data, text, partial: !rendered.value.complete }, problems: distinct(problems) };
}

function subjectIn(application: Application, group: PlacedGroup, stage: number, use: Use): Subject {
  const entry = group.entries[stage];
  const { properties } = (entry && beforeOverrides(application, entry)) ?? use;
  // Traits of one type see each other's objects.
  const objects = group.objects.filter((object) =>
    stage === 0 || object.stage === 0 ? object.stage === stage : group.uses[object.stage]?.type === use.type,
  );
  return {
    stored: use.stored,
    owner: { application: factsOf(application), name: group.name },
    properties,
    objects,
  };
}

function overrideNote({ stored, properties = {} }: Subject, use: Use): string {
  const code = Object.values(stored.status)
    .map(({ text }) => text)
    .join("\n");
  const [seen, deployed] = [properties, use.properties ?? {}].map((each) =>
    readableBy(code, "parameter", each),
  );
  return isDeepStrictEqual(seen, deployed)
    ? ""
    : notes(
        "Once the workflow has finished, KubeVela gives the status blocks the properties without overrides.",
      );
}

async function groupsOf(
  core: Core,
  application: Application,
): Promise<Outcome<{ groups: readonly PlacedGroup[]; complete: boolean; note?: string }>> {
  const dryRun = await renderApplication(core.evaluator, core.environment, application);
  const placed = await placementsInstead(core, application, dryRun);
  if (placed?.value === undefined) return dryRun;
  // A placement lists a component also where it only finds its objects in place, or gets a part of them.
  const groups = placed.value.placements
    .flatMap((placement) => placement.groups)
    .filter(({ objects }) => objects.some(({ stage }) => stage === 0));
  return { value: { groups, complete: true, note: fallbackNote }, problems: placed.problems };
}

function reportsStatus(stored: Stored): boolean {
  return hasStatusBlocks(stored) || isTerraform(stored);
}

export function resultData({ status, faults }: StatusResult): JsonObject {
  return shownFields({ ...status, errors: faults.map((fault) => fault.message) });
}

/** Without what is empty. */
function shownFields({ healthy, message, details, errors }: Omit<StateStatus, "state">): JsonObject {
  return {
    healthy,
    message,
    ...(Object.keys(details).length > 0 && { details: { ...details } }),
    ...(errors.length > 0 && { errors: [...errors] }),
  };
}

function statesData({ states }: StateReport): JsonObject[] {
  return states.map(({ errors, ...rest }) => ({ ...rest, errors: [...errors] }));
}

function statesText({ states, notes: remarks }: StateReport): string {
  const entries = states.map((each) => [stateName(each.state), shownFields(each)] as const);
  return notes(...remarks) + writeYaml(Object.fromEntries(entries));
}
