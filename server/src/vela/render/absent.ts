/** Says what a template sought in vain, where CUE says only "undefined field". */
import { type JsonObject, type JsonPath, objectAt, valueAt } from "../../base/json";
import type { Location } from "../../base/span";
import type { Symptom } from "../../base/symptom";
import { type Code, offsetOfByte } from "../../cue/engine/code";
import type { Fault } from "../../cue/engine/faults";
import { absentKeyIn } from "../../cue/engine/messages";
import { describeFault } from "../../cue/engine/wording";
import type { Index, Node, Selector } from "../../cue/syntax/ast";
import { pickedName, pickedNode } from "../analysis/references";
import { type Lookup, lookupOf } from "../lookups";

export interface Absence {
  readonly key: string;
  /** The field is declared, but optional and not set. */
  readonly optional: boolean;
  readonly symptom: Extract<Symptom, "absent-field" | "absent-key">;
  /** The reference that fails, such as `parameter.imgae` or `_sizes[parameter.size]`. */
  readonly node: Selector | Index;
  readonly reference: string;
  readonly place: Location;
  readonly lookup: Lookup;
}

const mostKeysListed = 8;

export function absenceIn(fault: Fault, code: Code): Absence | undefined {
  const absent = absentKeyIn(fault.errors[0]?.message ?? "");
  if (absent === undefined) return undefined;
  for (const offset of fault.offsets.filter((each) => code.contains(each)).toReversed()) {
    // CUE points at the name that is picked, or at the expression that computes it.
    const start = offsetOfByte(code.text, offset);
    const node = code
      .nodesAt(offset)
      .filter(isPick)
      .find((each) => startsAt(pickedNode(each), start) && (pickedName(each) ?? absent.key) === absent.key);
    if (node === undefined) continue;
    const lookup = lookupOf(node, code.syntax);
    const symptom = node.kind === "index" && node.index.kind !== "string" ? "absent-key" : "absent-field";
    return { ...absent, symptom, node, reference: textOf(node, code), place: code.locate(offset), lookup };
  }
  return undefined;
}

function startsAt(node: Node, start: number): boolean {
  return node.start === start || (node.kind === "parenthesised" && startsAt(node.value, start));
}

/** A computed key keeps CUE's words too, by which KubeVela reports it and a case may expect it. */
export function describeAbsence(
  fault: Fault,
  { symptom, node, reference, lookup }: Absence,
  code: Code,
  properties?: JsonObject,
): string {
  if (symptom === "absent-field") return `${reference} does not exist`;
  const keys = keysAtHand(lookup, properties);
  const listed = keys.slice(0, mostKeysListed).map((each) => JSON.stringify(each));
  if (keys.length > mostKeysListed) listed.push("…");
  const name = node.target.kind === "struct" ? "the map" : textOf(node.target, code);
  const lack = `${describeFault(fault)}. ${textOf(pickedNode(node), code)} is no key of ${name}`;
  return listed.length > 0 ? `${lack}, which has ${listed.join(", ")}` : lack;
}

/** Those of the map that a lookup reads, if they are known. */
export function keysAtHand({ map }: Lookup, properties?: JsonObject): readonly string[] {
  return map.keys ?? Object.keys((map.property && objectAt(properties, ...map.property)) ?? {});
}

/** The given properties that are the key and the map of a failed lookup. */
export function propertiesBehind({ key, map }: Lookup, properties?: JsonObject): JsonPath[] {
  return [key.property ?? [], map.property ?? []].filter(
    (path) => path.length > 0 && valueAt(properties, ...path) !== undefined,
  );
}

export function isPick(node: Node): node is Selector | Index {
  return node.kind === "selector" || node.kind === "index";
}

function textOf({ start, end }: Node, code: Code): string {
  return code.text.slice(start, end);
}
