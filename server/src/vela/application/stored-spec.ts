/** An Application's spec changes on its way into a cluster. These see through that. */
import { createHash } from "node:crypto";
import { isObject, type Json, listAt, stringAt, withValueAt } from "../../base/json";
import { goJson } from "../context";

export function isSameSpec(a: Json | undefined, b: Json | undefined): boolean {
  return specDigest(a) === specDigest(b);
}

/** Equal for a spec as it is written and as a cluster stores it. */
export function specDigest(spec: Json | undefined): string {
  const steps = withStepNames(listAt(spec, "workflow", "steps"));
  const named = steps.length > 0 ? withValueAt(spec, ["workflow", "steps"], steps) : spec;
  return createHash("sha256")
    .update(goJson(asGoKeeps(named ?? {})))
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

/**
 * KubeVela's programs drop empty values from whatever they write back. They keep `properties` whole, and an
 * empty map, which as a `workflow` changes the order of steps.
 */
export function asGoKeeps(value: Json): Json {
  if (Array.isArray(value)) return value.map(asGoKeeps);
  if (!isObject(value)) return value;
  const kept = Object.entries(value).filter(([, each]) => (Array.isArray(each) ? each.length > 0 : each));
  return Object.fromEntries(kept.map(([key, each]) => [key, key === "properties" ? each : asGoKeeps(each)]));
}
