/** A path such as `env[0].value`, as it is typed in a YAML scalar. */
import type { JsonPath } from "../../base/json";
import { joinKey, pathOfKey } from "../../vela/application/parameter-key";
import type { Completion } from "../completion";
import { scalarText } from "./yaml-data";
import { type Slot, withoutQuotedSteps } from "./yaml-slot";

/** What is typed before the step at the cursor. */
export function typedParent(slot: Slot): JsonPath {
  return pathOfKey(parentText(slot).replaceAll("\\", ""));
}

/** With the dot, bracket or quote that opens that step. */
function parentText({ typed }: Slot): string {
  const masked = withoutQuotedSteps(typed);
  const opened = /^.*(\[$|[.[]\\?")/.exec(masked)?.[0];
  return typed.slice(0, opened?.length ?? masked.lastIndexOf(".") + 1);
}

export function offerPath(path: JsonPath, slot: Slot): Completion {
  const label = joinKey(path);
  const text = slot.isFlow || slot.quote || label.startsWith('"') ? scalarText(label, slot) : label;
  // The editor compares with what is typed, which may have a dot where the label has a bracket.
  const filterText = parentText(slot) + joinKey(path.slice(typedParent(slot).length)).replaceAll('"', "");
  // The steps after the one at the cursor stay, unless the text brings quotes that would end before them.
  const { start, end } = slot.span;
  const further = slot.quote || text === label ? slot.untyped.search(/[.[]/) : -1;
  const span = { start, end: further < 0 ? end : start + slot.typed.length + further };
  return { label, kind: "variable", span, text, filterText };
}
