import { createHash } from "node:crypto";
import {
  isObject,
  type Json,
  listAt,
  sortedEntries,
  stringAt,
  stringifyJson,
  withValueAt,
} from "../../base/json";

/** Equal for a spec as it is written and as a cluster stores it. */
export function specDigest(spec: Json | undefined): string {
  const steps = withStepNames(listAt(spec, "workflow", "steps"));
  const named = steps.length > 0 ? withValueAt(spec, ["workflow", "steps"], steps) : spec;
  return createHash("sha256")
    .update(stringifyJson(canonical(named ?? {}, false)))
    .digest("hex")
    .slice(0, 16);
}

/** The webhook names the steps that have no name. */
export function stepName(step: Json, index: number, prefix = "step"): string {
  return stringAt(step, "name") || `${prefix}-${index}`;
}

function withStepNames(steps: readonly Json[], prefix = "step"): Json[] {
  return steps.map((step, index) => ({
    ...(isObject(step) && step),
    name: stepName(step, index, prefix),
    subSteps: withStepNames(listAt(step, "subSteps"), `${prefix}-${index}`),
  }));
}

/** Keys in order. Go's types drop what is empty, but pass `properties` on as they are. */
function canonical(value: Json, isProperty: boolean): Json {
  if (Array.isArray(value)) return value.map((item) => canonical(item, isProperty));
  if (!isObject(value)) return value;
  const entries = sortedEntries(value).map(
    ([key, each]) => [key, canonical(each, isProperty || key === "properties")] as const,
  );
  return Object.fromEntries(entries.filter(([, each]) => each !== null && (isProperty || !isEmpty(each))));
}

function isEmpty(value: Json): boolean {
  return value === "" || (typeof value === "object" && Object.keys(value ?? {}).length === 0);
}
