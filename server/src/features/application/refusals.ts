/** What Kubernetes says of an object, as a problem. */
import { formatPath, type JsonObject, type JsonPath, stringAt, valueAt } from "../../base/json";
import type { Problem } from "../../base/problem";
import type { UnlikelyAmount } from "../../kubernetes/unlikely-amounts";
import type { Refusal } from "../../kubernetes/validation";

const codes = {
  invalid: "refused-object",
  absent: "refused-object",
  volume: "missing-volume",
  unknown: "unknown-kubernetes-field",
  removed: "removed-api-version",
} as const;

export function describeRefusal(
  resource: JsonObject,
  { type, path, reason, meant }: Refusal,
): Pick<Problem, "severity" | "code" | "message"> {
  const [code, name, field] = [codes[type], nameOf(resource), formatPath(path)];
  const advice = meant ? ` Did you mean ${meant}?` : "";
  if (type === "unknown")
    return {
      severity: "warning",
      code,
      message: `Kubernetes drops ${field} from ${name}, which has no such field.${advice}`,
    };
  if (type === "removed") return { severity: "warning", code, message: `The ${field} of ${name} ${reason}.` };
  return {
    severity: "error",
    code,
    message: `Kubernetes would refuse ${name}: ${field} ${reason}.${advice}`,
  };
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

/** The fields that the fault rests on. */
export function fieldsOf({ path, others = [] }: Refusal): JsonPath[] {
  return [path, ...others];
}
