/** A trait's property that comes to nothing, because a later trait's patch replaces what it set. */
import { formatPath, type Json, parseJson, valueAt } from "../../base/json";
import type { Evaluator } from "../../cue/engine/evaluator";
import type { ComponentInput } from "../render/component";
import type { StageFinding } from "../render/findings";
import type { Stage } from "../render/pipeline";
import { describeSide, partiesOf } from "./clash";
import { type Explained, leavesOf, partAt, type Source } from "./explained";
import { type ExplainedObjects, explainStages } from "./stages";
import { entriesOf } from "./trace/values";

export async function replacedProperties(
  evaluator: Evaluator,
  input: ComponentInput,
  stages: readonly Stage[],
): Promise<StageFinding[]> {
  const findings: StageFinding[] = [];
  for (const stage of stages.keys()) {
    const lost = lostAt(stages, stage);
    // Tracing is too slow for each keystroke, and this is rare.
    if (lost.size === 0) continue;
    const explain = (end: number): Promise<ExplainedObjects> =>
      explainStages(evaluator, input.uses, stages.slice(0, end));
    const [before, after, last] = [
      await explain(stage),
      await explain(stage + 1),
      await explain(stages.length),
    ];
    const effective = last
      .flatMap(({ explained }) => leavesOf(explained))
      .flatMap(({ leaf }) => leaf.sources);
    const isVoid = (source: Source): boolean =>
      source.kind === "property" && source.stage > 0 && !effective.some((each) => isSame(each, source));

    for (const [index, { explained }] of before.entries()) {
      for (const { path, leaf } of leavesOf(explained)) {
        const now = partAt(after[index]?.explained, path);
        const properties = leaf.sources.filter(isVoid);
        // To remove a field is always deliberate.
        if (!lost.has(leaf.value) || properties.length === 0 || !now || !isSetAt(now, stage)) continue;
        const message =
          `The patch sets ${formatPath(path)} to ${describeSide(now, input)} in place of ` +
          `${describeSide({ ...leaf, sources: properties }, input)}, which then has no effect.`;
        const parties = [...partiesOf(leaf, input), ...partiesOf(now, input)];
        findings.push({
          stage,
          severity: "info",
          cause: "workload",
          code: "patch-conflict",
          message,
          places: [],
          parties,
        });
      }
    }
  }
  return findings;
}

/** The values that a trait has put in a field, and that are gone from it after `stage`. */
function lostAt(stages: readonly Stage[], stage: number): Set<Json> {
  const lost = new Set<Json>();
  const compare = (first: Json | undefined, before: Json, after: Json | undefined): void => {
    if (typeof before !== "object" && before !== first && before !== after) lost.add(before);
    for (const [key, part] of entriesOf(before)) compare(valueAt(first, key), part, valueAt(after, key));
  };
  for (const [index, { json }] of (stage > 1 ? (stages[stage - 1]?.objects ?? []) : []).entries()) {
    const [first, after] = [0, stage].map((each) => stages[each]?.objects[index]?.json ?? "null");
    if (after !== json) compare(parseJson(first ?? "null"), parseJson(json), parseJson(after ?? "null"));
  }
  return lost;
}

function isSetAt({ sources }: Explained, stage: number): boolean {
  return sources.every((source) => source.stage === stage);
}

function isSame(a: Source, b: Source): boolean {
  return a.stage === b.stage && formatPath(a.path ?? []) === formatPath(b.path ?? []);
}
