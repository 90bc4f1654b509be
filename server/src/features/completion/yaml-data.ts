/** The keys and values of YAML data that has a shape. */
import { LRUCache } from "lru-cache";
import { type JsonObject, type JsonPath, objectAt, valueAt } from "../../base/json";
import { dataMembersOf, elementOf } from "../../cue/shapes/members";
import { narrow } from "../../cue/shapes/narrow";
import { isConditional, literalsOf, type Member, type Scalar, type Shape } from "../../cue/shapes/shape";
import { nodeAt } from "../../yaml/navigate";
import type { YamlNode } from "../../yaml/node";
import { writeYaml } from "../../yaml/write";
import type { Completion } from "../completion";
import { documentMember, isAlwaysRequired, isIgnored, needOf, summaryOf } from "../parameters/documentation";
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
  const isItem = standsAlone(data, path, slot);
  // A map in a flow list needs its braces.
  const completions = isItem && slot.isFlow ? [] : keys(shape, written, slot, slot.column);
  if (!isItem) return completions;
  // A word that stands alone need not be a key: it can be the value itself, or start a list.
  return [
    ...completions,
    ...values(shape, slot),
    ...(slot.startsLine && !slot.isFlow ? firstItems(shape, slot) : []),
  ];
}

/** Whether a word that was mended into a key is all there is of its map. `path` leads from `data` to it. */
export function standsAlone(data: YamlNode | undefined, path: JsonPath, slot: Slot): boolean {
  const map = nodeAt(data, ...path.slice(0, -1));
  const isAlone = map?.kind === "map" && map.entries.length === 1 && !slot.hasColon;
  return isAlone && slot.mended[map.location.span.start] !== "{";
}

function keys(expected: Shape, written: JsonObject, slot: Slot, column: number): Completion[] {
  const shape = narrow(expected, written);
  const rank = (member: Member): number =>
    isAlwaysRequired(member, shape) ? 0 : isConditional(member) ? 2 : 1;
  return dataMembersOf(shape)
    .filter((member) => !Object.hasOwn(written, member.name) && !isIgnored(member))
    .sort((a, b) => rank(a) - rank(b))
    .map((member) => ({
      label: member.name,
      kind: "field",
      detail: summaryOf(member, shape),
      document: () => documentMember(member, needOf(member, shape)),
      span: slot.span,
      ...keyText(member, slot, column),
    }));
}

/** With its colon, and where it opens a block, with the start of the next line. */
function keyText(
  { name, shape }: Member,
  slot: Slot,
  column: number,
): Pick<Completion, "text" | "snippet" | "leadsOn"> {
  const key = scalarText(name, slot);
  if (slot.hasColon || slot.quote) return { text: key };
  const opensBlock = !slot.isFlow && shape.every(({ kind }) => kind === "struct" || kind === "list");
  if (!opensBlock) return { text: `${key}: `, leadsOn: true };
  if (!slot.endsLine || slot.hasBlock) return { text: `${key}:` };
  const dash = shape.every(({ kind }) => kind === "list") ? "- " : "";
  const snippet = `${escapeSnippet(key)}:${slot.lineBreak}${" ".repeat(column + 2)}${dash}$0`;
  return { text: `${key}:`, snippet, leadsOn: true };
}

export function escapeSnippet(text: string): string {
  return text.replace(/[$\\]/g, "\\$&");
}

/** The default first. */
function values(shape: Shape, slot: Slot): Completion[] {
  const defaults = literalsOf(shape.filter((variant) => variant.default !== undefined));
  const isBoolean = shape.some(({ kind, literal }) => kind === "bool" && literal === undefined);
  return [...new Set([...defaults, ...literalsOf(shape), ...(isBoolean ? [true, false] : [])])]
    .filter((value) => !slot.quote || typeof value === "string")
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
  return [...keys(element, {}, slot, slot.column + 2), ...values(element, slot)].map((completion) => ({
    ...completion,
    text: `- ${completion.text}`,
    snippet: completion.snippet && `- ${completion.snippet}`,
  }));
}

/** As kubectl reads it back, in block style and in flow style alike. */
export function scalarText(value: Scalar, { quote, isJson }: Pick<Slot, "quote" | "isJson">): string {
  if (typeof value !== "string") return String(value);
  if (quote === "'") return value.replaceAll("'", "''");
  if (quote) return JSON.stringify(value).slice(1, -1);
  return isJson || /[\n,[\]{}]/.test(value) ? JSON.stringify(value) : blockScalars.memo(value);
}

/** A list of thousands of types spent most of its time in the YAML library. */
const blockScalars = new LRUCache<string, string>({
  max: 20_000,
  memoMethod: (value) => writeYaml(value).trimEnd(),
});
