/** What a field comes to if its user leaves it out. */
import type { Node } from "../syntax/ast";
import { children } from "../syntax/tree";
import { dataMembersOf, elementOf } from "./members";
import {
  type Declaration,
  defaultOf,
  isConditional,
  isEnum,
  isRequired,
  literalsOf,
  type Member,
  type Shape,
} from "./shape";

/** A recursive definition must end somewhere. */
const maxNesting = 8;

/** Whether CUE leaves the field out together with its default, as it does for `size?: *1 | int`. */
export function hasIdleDefault({ declarations }: Member): boolean {
  return declarations.length > 0 && declarations.every(({ syntax }) => syntax?.marker === "?");
}

export function appliedDefault(member: Member): string | undefined {
  return hasIdleDefault(member) ? undefined : defaultOf(member.shape);
}

/** Of the fields that a schema calls required, those that CUE cannot fill in. */
export function mustBeGiven(member: Member, depth = 0): boolean {
  const { shape, declarations } = member;
  if (!isRequired(member)) return false;
  if (!declarations.some(({ syntax }) => syntax)) return true;
  if (!declarations.some(listsItems)) return needsValue(shape, depth);
  const item = elementOf(shape);
  return !isEnum(item) && defaultOf(item) === undefined && needsValue(item, depth);
}

/** CUE fills in a constant, an empty list, and a struct that needs nothing. */
function needsValue(shape: Shape, depth: number): boolean {
  if (isEnum(shape) && literalsOf(shape).length === 1) return false;
  const [only, ...others] = shape;
  if (only === undefined || others.length > 0 || depth > maxNesting) return true;
  if (only.constraints?.some((each) => !/\.(Max\w+|UniqueItems)\b/.test(each))) return true;
  if (only.kind !== "struct") return only.kind !== "list";
  return dataMembersOf(shape).some((each) => !isConditional(each) && mustBeGiven(each, depth + 1));
}

/** As `[#Port, ...#Port]`, which cannot be empty, and unlike `["sh", ...string]` is not whole by itself. */
function listsItems({ syntax }: Declaration): boolean {
  return (
    syntax?.value.kind === "list" &&
    syntax.value.elements.some(
      (each) => each.kind !== "ellipsis" && each.kind !== "comprehension" && !isSpeltOut(each),
    )
  );
}

function isSpeltOut(node: Node): boolean {
  if (node.kind === "field") return isSpeltOut(node.value);
  if (node.kind === "struct" || node.kind === "list") return children(node).every(isSpeltOut);
  return ["string", "int", "float", "bool", "null"].includes(node.kind);
}
