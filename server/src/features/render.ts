/** The objects of an Application, or of a definition alone, as data and as commented YAML. */
import { isDeepStrictEqual } from "node:util";
import { type JsonObject, stringAt } from "../base/json";
import type { Outcome } from "../base/problem";
import { withStored } from "../vela/definition/stored";
import type { Application, Definition } from "../vela/model";
import type { Call } from "../vela/packages/calls";
import { renderAlone, type RenderedAlone } from "../vela/render/alone";
import { type Group, renderApplication, type RenderedApplication } from "../vela/render/application";
import type { RenderedObject } from "../vela/render/component";
import type { YamlNode } from "../yaml/node";
import { writeYaml } from "../yaml/write";
import { describeChanges } from "./changes";
import type { Core, Item } from "./core";
import { type Answer, comment, documents, notes, withProperties } from "./text";

/** `properties` are for a definition; without them it gets a sample. `dataOnly` spares an Application's YAML. */
export function render(
  core: Core,
  item: Item,
  properties?: YamlNode,
  dataOnly = false,
): Promise<Outcome<Answer>> {
  return item.type === "application"
    ? answerForApplication(core, item, dataOnly)
    : answerForDefinition(core, item, properties);
}

async function answerForApplication(
  { evaluator, environment }: Core,
  application: Application,
  dataOnly: boolean,
): Promise<Outcome<Answer>> {
  const { value, problems } = await renderApplication(evaluator, environment, application);
  if (value === undefined) return { problems };
  const data = value.groups.flatMap((group) => group.objects.map(({ resource }) => resource));
  const text = dataOnly ? "" : applicationText(application, value);
  return { value: { data, text, partial: !value.complete }, problems };
}

const topologyNote =
  "As in vela dry-run, the topology's namespace and clusters are not applied. " +
  "For those, use Preview a Placement, or vela-ls render --placements.";

export function applicationText({ name }: Application, { groups, complete }: RenderedApplication): string {
  const parts = groups.flatMap((group, index) => {
    const startsTopology =
      group.deployment.startsWith(" with topology") && group.deployment !== groups[index - 1]?.deployment;
    const title = `Application ${name}${group.deployment}, ${group.kind} ${group.name}`;
    return groupDocuments(title, group, startsTopology ? [topologyNote] : []);
  });
  return parts.length > 0 || !complete
    ? documents(parts)
    : notes(`The Application ${name} renders no objects.`);
}

/** One for each object. A group without objects still gets one, for its heading. */
export function groupDocuments(title: string, group: Group, remarks: readonly string[] = []): string[] {
  const heading = comment(title) + notes(...remarks, ...notesOf(group));
  const [first = "", ...others] = group.objects.map((object) =>
    objectDocument(object, group.uses[object.stage]?.type),
  );
  return [heading + first, ...others];
}

/** Nothing can be done about an empty field of the context, so those come last. */
export function notesOf({ unknowns }: Group): string[] {
  const isOfContext = (note: string): number => Number(note.startsWith("context."));
  return unknowns.toSorted((a, b) => isOfContext(a) - isOfContext(b));
}

function objectDocument({ resource, stage, key }: RenderedObject, type: string | undefined): string {
  const origin =
    key === undefined ? "" : comment(`outputs.${key} of ${stage > 0 ? "the trait " : ""}${type}`);
  return origin + writeYaml(resource, { sortKeys: true });
}

async function answerForDefinition(
  { evaluator }: Core,
  definition: Definition,
  properties?: YamlNode,
): Promise<Outcome<Answer>> {
  const { value, problems } = await withStored(evaluator, definition, (stored) =>
    renderAlone(evaluator, stored, properties),
  );
  return { value: value && definitionAnswer(definition, value), problems };
}

export function definitionAnswer(definition: Definition, rendered: RenderedAlone): Answer {
  const { data, text } = contentOf(definition, rendered);
  return { data, text: withProperties(definition, rendered, notes(...rendered.notes) + text) };
}

function contentOf({ name }: Definition, rendered: RenderedAlone): Answer {
  const { objects, patched = [], calls, transform, input } = rendered;
  if (transform !== undefined)
    return { data: [transform], text: comment("What it changes in the Application:") + writeYaml(transform) };
  if (calls !== undefined) {
    const data = calls.map(callData);
    const intro =
      calls.length > 0
        ? "Its calls, in order. Only pure ones were run; calls that wait on a result are not shown."
        : "It makes no calls.";
    return { data, text: notes(intro) + writeYaml(data) };
  }
  // A case may put a trait on a real component.
  const isStandIn = input?.isStandIn ?? false;
  const changes = patched.flatMap(({ key, before, after }) => {
    const target =
      key === undefined
        ? `${isStandIn ? "a stand-in" : "the"} ${stringAt(before, "kind")}`
        : `the ${isStandIn ? "stand-in " : ""}output ${key}`;
    const lines = describeChanges(before, after);
    return lines.length > 0
      ? [`What it changes in ${target}:`, ...lines.map((line) => `  ${line}`)]
      : [`It changes nothing in ${target}.`];
  });
  // A stand-in that was left alone is of no interest, and goes last.
  const isUntouched = ({ stage, key }: RenderedObject): boolean =>
    stage === 0 && patched.some((each) => each.key === key && isDeepStrictEqual(each.before, each.after));
  const ordered = objects.toSorted((a, b) => Number(isUntouched(a)) - Number(isUntouched(b)));
  const parts = ordered.map((object) =>
    objectDocument(
      object,
      isStandIn && object.stage === 0 ? "the stand-in" : (input?.uses[object.stage]?.type ?? name),
    ),
  );
  return { data: objects.map(({ resource }) => resource), text: comment(...changes) + documents(parts) };
}

function callData({ path, action, provider, arguments: args }: Call): JsonObject {
  return { name: path, call: action?.name ?? provider, effect: action?.effect ?? null, arguments: args };
}
