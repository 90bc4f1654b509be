/** Paths into data, as text. */
import type { JsonPath } from "../base/json";

/** A path with `*` for each index, to compare with a pattern: `inputs.*.from`. */
export function patternOf(path: JsonPath): string {
  return path.map((step) => (typeof step === "number" ? "*" : step)).join(".");
}

/** Goes one step further: `a.b` for `b`, and `a["b.c"]` for `["b.c"]`. */
export function withStep(path: string, step: string): string {
  return path === "" || step.startsWith("[") ? path + step : `${path}.${step}`;
}
