/** Tells the kind of a fault from CUE's errors. */
import type { Symptom } from "../../base/symptom";
import type { Fault } from "./faults";
import { holeIn, isUnsetRequired, symptomIn } from "./messages";
import { mismatchIn } from "./wording";

const bound = /[<>]|[=!]~|!=|[\w/]+\.[A-Z]/;

export function symptomOf({ errors }: Fault): Symptom | undefined {
  const mismatch = mismatchIn(errors);
  if (mismatch) return mismatch.expected[0]?.search(bound) === 0 ? "out-of-bounds" : "mismatch";
  const messages = [...new Set(errors.map(({ message }) => message))];
  return symptomIn(messages) ?? (messages.length > 1 ? "mismatch" : lackIn(messages[0] ?? ""));
}

function lackIn(message: string): Symptom | undefined {
  if (isUnsetRequired(message)) return "unset-required";
  const { type = "_", operator } = holeIn(message) ?? {};
  if (type === "_" && operator === undefined) return undefined;
  // A bound within a struct or a list is that of a part.
  return bound.test(type) && !/^[[{]/.test(type) ? "only-bound" : "only-type";
}
