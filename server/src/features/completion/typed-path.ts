/** A path such as `env[0].value`, as it is typed in a YAML scalar. */
import type { JsonPath } from "../../base/json";
import { joinKey, pathOfKey } from "../../vela/application/parameter-key";
import type { Completion } from "../completion";
import { scalarText } from "./yaml-data";
import { type Slot, withoutQuotedSteps } from "./yaml-slot";

/** What is typed up to the last dot. */
export function typedParent(slot: Slot): JsonPath {
  return pathOfKey(parentText(slot).replaceAll("\\", ""));
}

function parentText({ typed }: Slot): string {
  return typed.slice(0, withoutQuotedSteps(typed).lastIndexOf(".") + 1);
}

export function offerPath(path: JsonPath, slot: Slot): Completion {
  const label = joinKey(path);
  const text = slot.isFlow || slot.quote || label.startsWith('"') ? scalarText(label, slot) : label;
  // A quoted step may be typed otherwise than the label has it.
  const typed = parentText(slot);
  const filterText = typed.includes('"') ? typed + joinKey(path.slice(typedParent(slot).length)) : undefined;
  return { label, kind: "variable", span: slot.span, text, filterText };
}
