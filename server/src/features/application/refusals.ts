/** What Kubernetes says of an object, as a problem. */
import { formatPath, type JsonObject, stringAt, valueAt } from "../../base/json";
import type { Problem } from "../../base/problem";
import type { UnlikelyAmount } from "../../kubernetes/unlikely-amounts";
import type { Refusal } from "../../kubernetes/validation";

const codes = {
  invalid: "refused-object",
  absent: "refused-object",
  volume: "missing-volume",
  unknown: "unknown-kubernetes-field",
} as const;

export function describeRefusal(
  resource: JsonObject,
  { type, path, reason, meant }: Refusal,
): Pick<Problem, "code" | "message"> {
  const advice = meant ? ` Did you mean ${meant}?` : "";
  const message =
    type === "unknown"
      ? `Kubernetes drops ${formatPath(path)} from ${nameOf(resource)}, which has no such field.${advice}`
      : `Kubernetes would refuse ${nameOf(resource)}: ${formatPath(path)} ${reason}.${advice}`;
  return { code: codes[type], message };
}

export function describeAmount(
  resource: JsonObject,
  { path, written, fact, meant }: UnlikelyAmount,
): Pick<Problem, "code" | "message"> {
  const advice = meant ? `Did you mean ${meant}?` : "Add one, such as Mi or Gi.";
  const message = `In ${nameOf(resource)}, ${String(path.at(-1))} ${written} ${fact}. ${advice}`;
  return { code: "unlikely-amount", message };
}

export function nameOf(resource: JsonObject): string {
  return `the ${stringAt(resource, "kind")} ${stringAt(resource, "metadata", "name") ?? ""}`.trim();
}

/** Whether the fault is the last key of the path, and not the value there. */
export function isOfKey(resource: JsonObject, { type, path, reason }: Refusal): boolean {
  return valueAt(resource, ...path) !== undefined && (type === "unknown" || reason.includes("no field"));
}

/** Whether something that is added to the object can mend it. */
export function isLack({ type }: Refusal): boolean {
  return type === "absent" || type === "volume";
}
