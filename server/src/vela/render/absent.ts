/** Says what a template sought in vain, where CUE says only "undefined field". */
import { type JsonObject, type JsonPath, objectAt, valueAt } from "../../base/json";
import type { Location } from "../../base/span";
import type { Code } from "../../cue/engine/code";
import type { Fault } from "../../cue/engine/faults";
import type { Index, Node, Selector } from "../../cue/syntax/ast";
import { pickedName } from "../analysis/references";
import { lookupOf } from "../lookups";

export interface Absence {
  readonly key: string;
  /** The field is declared, but optional and not set. */
  readonly optional: boolean;
  /** The reference that fails, such as `parameter.imgae` or `_sizes[parameter.size]`. */
  readonly node: Selector | Index;
  readonly reference: string;
  readonly place: Location;
}

const mostKeysListed = 8;

/** The name that a fault says is no field. */
export function absentKeyIn({ errors }: Fault): Pick<Absence, "key" | "optional"> | undefined {
  const [, kind, key] = /(undefined|optional) field: "?(.*?)"?$/s.exec(errors[0]?.message ?? "") ?? [];
  return key === undefined
    ? undefined
    : { key: key.replace(/\\(["\\])/g, "$1"), optional: kind === "optional" };
}

export function absenceIn(fault: Fault, code: Code): Absence | undefined {
  const absent = absentKeyIn(fault);
  if (absent === undefined) return undefined;
  const offsets = fault.offsets.filter((offset) => code.contains(offset)).toReversed();
  const isNamed = (node: Selector | Index): boolean => pickedName(node) === absent.key;
  const isComputed = (node: Selector | Index): boolean => pickedName(node) === undefined;
  for (const isSought of [isNamed, isComputed])
    for (const offset of offsets) {
      const node = code.nodesAt(offset).filter(isPick).findLast(isSought);
      if (node) return { ...absent, node, reference: textOf(node, code), place: code.locate(offset) };
    }
  return undefined;
}

export function describeAbsence(
  { node, key, reference }: Absence,
  code: Code,
  properties?: JsonObject,
): string {
  if (node.kind === "selector" || node.index.kind === "string") return `${reference} does not exist`;
  const { map } = lookupOf(node, code.syntax);
  const keys = map.keys ?? Object.keys((map.property && objectAt(properties, ...map.property)) ?? {});
  const listed = keys.slice(0, mostKeysListed).map((each) => JSON.stringify(each));
  if (keys.length > mostKeysListed) listed.push("…");
  const name = node.target.kind === "struct" ? "The map" : textOf(node.target, code);
  const lack = `${name} has no key ${JSON.stringify(key)} for ${textOf(node.index, code)}`;
  return listed.length > 0 ? `${lack}. It has ${listed.join(", ")}` : lack;
}

/** The given properties that are the key and the map of a failed lookup. */
export function propertiesBehind({ node }: Absence, code: Code, properties?: JsonObject): JsonPath[] {
  const { key, map } = lookupOf(node, code.syntax);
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
