/** Health, message and details: for a given context, or for each state of the rendered objects. */
import { isObject, type JsonObject } from "../base/json";
import { distinct, type Outcome, type Problem } from "../base/problem";
import { guarded } from "../cue/engine/evaluator";
import { stateName } from "../kubernetes/states";
import { isTerraform, type Stored, withStored } from "../vela/definition/stored";
import type { Application, Definition } from "../vela/model";
import { renderAlone } from "../vela/render/alone";
import { renderApplication } from "../vela/render/application";
import { factsOf } from "../vela/application/spec";
import { type StateReport, statusInStates, statusWarning, subjectAlone } from "../vela/status/states";
import { hasStatusBlocks, statusOf } from "../vela/status/status";
import type { YamlNode } from "../yaml/node";
import { writeYaml } from "../yaml/write";
import type { Core, Item } from "./core";
import { type Answer, comment, documents, propertiesComment } from "./text";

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

async function definitionStatus(
  { evaluator }: Core,
  stored: Stored,
  given?: YamlNode,
): Promise<Outcome<Answer>> {
  const { kind, name } = stored.definition;
  if (kind === "policy" || kind === "workflow-step") {
    return {
      value: { data: [], text: comment(`A ${kind.replace("-", " ")} such as ${name} has no status blocks.`) },
      problems: [],
    };
  }
  const rendered = await renderAlone(evaluator, stored, given);
  if (rendered.value === undefined) return { problems: rendered.problems };
  if (kind !== "trait" && rendered.value.objects.length === 0) {
    return { value: { data: [], text: comment(...rendered.value.notes) }, problems: rendered.problems };
  }
  const { value, problems } = await statusInStates(evaluator, subjectAlone(stored, rendered.value));
  const plain = reportsStatus(stored)
    ? ""
    : comment("It has no healthPolicy, customStatus or details, so it is always healthy.");
  const heading = propertiesComment(stored.definition, rendered.value) + plain;
  return {
    value: value && { data: statesData(value), text: heading + statesText(value) },
    problems: [...rendered.problems, ...problems],
  };
}

/** Its data has an entry for each component, and for each trait that has status blocks. */
async function applicationStatus(
  { evaluator, environment }: Core,
  application: Application,
): Promise<Outcome<Answer>> {
  const rendered = await renderApplication(evaluator, environment, application);
  if (rendered.value === undefined) return { problems: rendered.problems };
  const problems: Problem[] = [...rendered.problems];
  const data: JsonObject[] = [];
  const texts: string[] = [];
  for (const group of rendered.value.groups.filter(({ kind }) => kind === "component")) {
    for (const [stage, { stored, type, properties }] of group.uses.entries()) {
      if (stage > 0 && !reportsStatus(stored)) continue;
      const owner = { application: factsOf(application), name: group.name };
      const objects = group.objects.filter((object) => object.stage === stage);
      const report = await guarded(application.location, () =>
        statusInStates(evaluator, { stored, owner, properties, objects }),
      );
      problems.push(...report.problems);
      if (report.value === undefined) continue;
      data.push({
        component: group.name,
        ...(stage > 0 && { trait: type }),
        states: statesData(report.value),
      });
      const title = `Application ${application.name}${group.deployment}, component ${group.name}${stage > 0 ? `, trait ${type}` : ""}`;
      texts.push(comment(title) + statesText(report.value));
    }
  }
  const text =
    texts.length > 0 || !rendered.value.complete
      ? documents(texts)
      : comment(`${application.name} has no component with a status.`);
  return { value: { data, text, partial: !rendered.value.complete }, problems: distinct(problems) };
}

function reportsStatus(stored: Stored): boolean {
  return hasStatusBlocks(stored) || isTerraform(stored);
}

function statesData({ states }: StateReport): JsonObject[] {
  return states.map(({ errors, ...rest }) => ({ ...rest, errors: [...errors] }));
}

function statesText({ states, notes }: StateReport): string {
  const entries = states.map(({ state, healthy, message, details, errors }): [string, JsonObject] => [
    stateName(state),
    {
      healthy,
      message,
      ...(Object.keys(details).length > 0 && { details }),
      ...(errors.length > 0 && { errors: [...errors] }),
    },
  ]);
  return comment(...notes) + writeYaml(Object.fromEntries(entries));
}
