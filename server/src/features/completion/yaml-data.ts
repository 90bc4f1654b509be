/** The keys and values of YAML data that has a shape. */
import { type JsonObject, type JsonPath, objectAt, valueAt } from "../../base/json";
import { dataMembersOf, elementOf } from "../../cue/shapes/members";
import { narrow } from "../../cue/shapes/narrow";
import { isConditional, literalsOf, type Member, type Scalar, type Shape } from "../../cue/shapes/shape";
import { nodeAt } from "../../yaml/navigate";
import type { YamlNode } from "../../yaml/node";
import { writeYaml } from "../../yaml/write";
import type { Completion } from "../completion";
import { documentMember, isAlwaysRequired, isIgnored, summaryOf } from "../parameters/documentation";
import { marker, type Slot } from "./yaml-slot";

/** Whether the slot is a whole key or value, and no part of a comment or a longer text. */
export function isAtSlot(data: YamlNode, path: JsonPath, slot: Slot): boolean {
  return (slot.isValue ? valueAt(data.value, ...path) : path.at(-1)) === marker;
}

/** `path` leads from `data` to the slot. */
export function completeData(
  data: YamlNode | undefined,
  path: JsonPath,
  slot: Slot,
  expectedAt: (path: JsonPath) => Shape,
): Completion[] {
  if (slot.isValue) return values(expectedAt(path), slot);

  const parentPath = path.slice(0, -1);
  const shape = expectedAt(parentPath);
  const written = objectAt(data?.value, ...parentPath) ?? {};
  const map = nodeAt(data, ...parentPath);
  const isFlow = map !== undefined && slot.mended[map.location.span.start] === "{";
  const completions = keys(shape, written, slot, isFlow);
  if (Object.keys(written).length > 1 || slot.hasColon || isFlow) return completions;
  // A word that stands alone need not be a key: it can be the value itself, or start a list.
  return [...completions, ...values(shape, slot), ...(slot.startsLine ? firstItems(shape, slot) : [])];
}

function keys(expected: Shape, written: JsonObject, slot: Slot, isFlow: boolean): Completion[] {
  const shape = narrow(expected, written);
  const rank = (member: Member): number =>
    isAlwaysRequired(member, shape) ? 0 : isConditional(member) ? 2 : 1;
  return dataMembersOf(shape)
    .filter((member) => !Object.hasOwn(written, member.name) && !isIgnored(member))
    .sort((a, b) => rank(a) - rank(b))
    .map((member) => {
      const opensBlock = !isFlow && member.shape.every(({ kind }) => kind === "struct" || kind === "list");
      const colon = slot.hasColon || slot.isQuoted ? "" : opensBlock ? ":" : ": ";
      return {
        label: member.name,
        kind: "field",
        detail: summaryOf(member),
        documentation: documentMember(member),
        span: slot.span,
        text: scalarText(member.name, slot) + colon,
      };
    });
}

/** The default first. */
function values(shape: Shape, slot: Slot): Completion[] {
  const defaults = literalsOf(shape.filter((variant) => variant.default !== undefined));
  const isBoolean = shape.some(({ kind, literal }) => kind === "bool" && literal === undefined);
  return [...new Set([...defaults, ...literalsOf(shape), ...(isBoolean ? [true, false] : [])])]
    .filter((value) => !slot.isQuoted || typeof value === "string")
    .map((value) => ({
      label: value === "" ? '""' : String(value),
      kind: "value",
      detail: defaults.includes(value) ? "default" : undefined,
      span: slot.span,
      text: scalarText(value, slot),
    }));
}

function firstItems(list: Shape, slot: Slot): Completion[] {
  const element = elementOf(list);
  return [...keys(element, {}, slot, false), ...values(element, slot)].map((completion) => ({
    ...completion,
    text: `- ${completion.text}`,
  }));
}

/** As kubectl reads it back, in block style and in flow style alike. */
export function scalarText(value: Scalar, { isQuoted }: Slot): string {
  if (typeof value !== "string") return String(value);
  if (isQuoted) return JSON.stringify(value).slice(1, -1);
  return /[\n,[\]{}]/.test(value) ? JSON.stringify(value) : writeYaml(value).trimEnd();
}
