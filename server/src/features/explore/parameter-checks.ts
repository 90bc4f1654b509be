/** Tells an input that `parameter` refuses from one that breaks the template. */
import type { Node } from "../../cue/syntax/ast";
import type { Unit } from "../../vela/analysis/unit";
import type { Finding } from "../../vela/render/findings";
import { placeOf } from "../sample-faults";

/** It says no with a check that CUE does not tie to a given value, such as a validator of a struct. */
export function isRefusedByParameter(
  units: readonly Unit[],
  { symptom, field, places: [place] }: Finding,
): boolean {
  if (field?.[0] !== "parameter") return false;
  if (symptom === "mismatch" || symptom === "out-of-bounds") return true;
  const { unit, path = [] } = (place && placeOf(units, place)) ?? {};
  const isDeliberate = (node: Node): boolean =>
    node.kind === "bottom" ||
    (node.kind === "binary" && node.operator === "&") ||
    (node.kind === "call" && unit?.textOf(node.target) === "error");
  return path.some(isDeliberate);
}
