/** The `expect` of a new case: what the definition does today, without what is not its own work. */
import { isDeepStrictEqual } from "node:util";
import { isObject, type Json, type JsonObject, listAt, mergedOver, objectAt, valueAt } from "../../base/json";
import { actualOf } from "../../vela/cases/actual";
import type { CaseEvaluation } from "../../vela/cases/evaluate";
import type { RenderedAlone } from "../../vela/render/alone";

export function expectationsOf(evaluation: CaseEvaluation, hasLive: boolean): JsonObject {
  // Without `live` the objects have no status, and what the status blocks make of that is of little interest.
  const actual = actualOf({ ...evaluation, status: hasLive ? evaluation.status : undefined }, {});
  const { rendered } = evaluation;
  const { healthy, message, details, calls, error } = actual;
  const objects = rendered?.transform === undefined ? objectsOf(rendered) : { output: rendered.transform };
  return {
    ...objects,
    ...(healthy !== undefined && { healthy }),
    ...(message !== undefined && (hasLive || message !== "") && { message }),
    ...(details !== undefined && { details }),
    ...(calls !== undefined && { calls: listAt(calls).map((call) => mergedOver(call, { effect: null })) }),
    ...(typeof error === "string" && { error: error.split("\n")[0] || error }),
  };
}

/** Of the objects that a trait is put on, only what it changes. */
function objectsOf(rendered: RenderedAlone | undefined): JsonObject {
  const { objects = [], patched, input } = rendered ?? {};
  const entries = objects.flatMap(({ key, stage, resource }) => {
    const patch = patched?.find((each) => each.key === key);
    const isOwn = stage === (input?.uses.length ?? 1) - 1;
    const wanted = isOwn
      ? withoutOwnLabels(resource)
      : patch && changeOf(patch.before, patch.after, resource);
    return wanted === undefined ? [] : [[key, wanted] as const];
  });
  const output = entries.find(([key]) => key === undefined)?.[1];
  const outputs = entries.flatMap(([key, each]) => (key === undefined ? [] : [[key, each] as const]));
  return {
    ...(output !== undefined && { output }),
    ...(outputs.length > 0 && { outputs: Object.fromEntries(outputs) }),
  };
}

/** The parts of `final` in which `before` and `after` differ. */
function changeOf(
  before: Json | undefined,
  after: Json | undefined,
  final: Json | undefined,
): Json | undefined {
  if (isDeepStrictEqual(before, after)) return undefined;
  if (!isObject(after) || !isObject(final)) return final ?? null;
  const keys = new Set([...Object.keys(after), ...Object.keys(objectAt(before) ?? {})]);
  const changes = [...keys].flatMap((key) => {
    const change = changeOf(valueAt(before, key), valueAt(after, key), valueAt(final, key));
    return change === undefined ? [] : [[key, change] as const];
  });
  return Object.fromEntries(changes);
}

/** KubeVela puts these on every object. */
function withoutOwnLabels(resource: JsonObject): JsonObject {
  const rest = (field: string): [string, JsonObject | null] => {
    const entries = Object.entries(objectAt(resource, "metadata", field) ?? {});
    const kept = entries.filter(([key]) => !/^(app|workload|trait)\.oam\.dev\//.test(key));
    return [field, kept.length > 0 ? Object.fromEntries(kept) : null];
  };
  const { apiVersion = null, kind = null, metadata = {}, ...body } = resource;
  const ordered = { apiVersion, kind, metadata, ...body };
  const bare = mergedOver(ordered, { metadata: { labels: null, annotations: null } });
  return mergedOver(bare, { metadata: Object.fromEntries(["labels", "annotations"].map(rest)) });
}
