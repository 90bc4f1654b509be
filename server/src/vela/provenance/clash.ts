/** Names both sides of a patch that conflicts with what is there. */
import { formatPath, isObject, type Json, type JsonPath, stringifyJson } from "../../base/json";
import { clipped } from "../../base/text";
import type { Evaluator } from "../../cue/engine/evaluator";
import { faultsOf } from "../../cue/engine/faults";
import type { ComponentInput } from "../render/component";
import type { Finding, Party } from "../render/findings";
import type { Stage } from "../render/pipeline";
import { type Failure, templateFile } from "../render/template";
import { distinctSources, type Explained, mostTellingFirst, partAt, type Source } from "./explained";
import type { Patch } from "./patch";
import { explainStages, explainTemplate } from "./stages";
import { describeSource } from "./wording";

/** `findings` has one for each fault of `failure`. One whose sides cannot be told stays as it is. */
export async function withBothSides(
  evaluator: Evaluator,
  input: ComponentInput,
  stages: readonly Stage[],
  { key, errors, evaluation }: Extract<Failure, { type: "patch" }>,
  findings: readonly Finding[],
): Promise<Finding[]> {
  const stage = stages.length;
  const before = await explainStages(evaluator, input.uses, stages);
  const template = await explainTemplate(evaluator, input.uses[stage], stage, evaluation, before);
  const base = before.findLast((object) => object.key === key)?.explained ?? template.object(key);
  const faults = faultsOf(errors, templateFile);
  return findings.map((finding, index) => {
    const path = faults[index]?.path ?? [];
    const old = partAt(base, path);
    const added = rivalAt(base, template.patch(key), path);
    if (old === undefined || added === undefined) return finding;
    const object = key === undefined ? "the workload" : `the output ${key}`;
    const field = path.length === 0 ? object : formatPath(path) + (key === undefined ? "" : ` of ${object}`);
    const message =
      `The patch sets ${field} to ${describeSide(added, input)}, ` +
      `but it is already ${describeSide(old, input)}.`;
    return { ...finding, message, parties: [...partiesOf(old, input), ...partiesOf(added, input)] };
  });
}

/** The part of a patch that conflicts with `base` at `path`. A keyed merge has it under other indexes. */
function rivalAt(base: Explained | undefined, patch: Patch | undefined, path: JsonPath): Patch | undefined {
  const [key, ...rest] = path;
  if (base === undefined || patch === undefined) return undefined;
  if (key === undefined)
    return base.value === patch.value || (isObject(base.value) && isObject(patch.value)) ? undefined : patch;
  const element = base.parts.get(key);
  if (typeof key === "string") return rivalAt(element, patch.parts.get(key), rest);
  const likeness = ({ parts }: Patch): number =>
    [...parts].filter(([name, { value }]) => element?.parts.get(name)?.value === value).length;
  return [patch.parts.get(key), ...patch.parts.values(), patch.rest]
    .filter((each) => each !== undefined)
    .toSorted((a, b) => likeness(b) - likeness(a))
    .map((each) => rivalAt(element, each, rest))
    .find(Boolean);
}

export function describeSide(side: Explained, input: ComponentInput): string {
  const { value, sources } = side;
  const [first] = mostTellingFirst(sources);
  const main = [...sources.filter(({ kind }) => kind === first?.kind), ...additionsTo(side)].map((source) =>
    describeSource(source, input),
  );
  return `${show(value)} (from ${[...new Set(main)].slice(0, 3).join(" and ")})`;
}

export function partiesOf(side: Explained, input: ComponentInput): Party[] {
  const { value, sources } = side;
  return [...mostTellingFirst(sources), ...additionsTo(side)]
    .filter(({ kind, location }) => kind === "property" || location)
    .slice(0, 4)
    .map((source) => ({
      stage: source.stage,
      property: source.path,
      place: source.location,
      message: `${show(value)} comes from ${describeSource(source, input)}`,
    }));
}

/** The patches that have made a list longer. */
function additionsTo({ value, sources, parts }: Explained): Source[] {
  const elements = Array.isArray(value) ? [...parts.values()] : [];
  const isLater = ({ kind, stage }: Source): boolean =>
    kind === "patch" && sources.every((each) => each.stage < stage);
  return distinctSources(elements.flatMap((element) => element.sources.find(isLater) ?? []));
}

const longestValue = 80;

function show(value: Json): string {
  if (Array.isArray(value)) return `a list of ${value.length}`;
  const text = isObject(value) ? "an object" : stringifyJson(value);
  return clipped(text, longestValue);
}
