/** A path such as `env[0].value`, as it is typed in a YAML scalar. */
import type { JsonPath } from "../../base/json";
import { joinKey, pathOfKey } from "../../vela/application/parameter-key";
import type { Completion } from "../completion";
import { scalarText } from "./yaml-data";
import type { Slot } from "./yaml-slot";

/** What is typed up to the last dot. */
export function typedParent(slot: Slot): JsonPath {
  return pathOfKey(slot.typed.replace(/[^.]*$/, ""));
}

export function offerPath(path: JsonPath, slot: Slot): Completion {
  const label = joinKey(path);
  const text = slot.isFlow || slot.isQuoted || label.startsWith('"') ? scalarText(label, slot) : label;
  return { label, kind: "variable", span: slot.span, text };
}
