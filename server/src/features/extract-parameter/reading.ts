/**
 * How a template reads the parameter in the literal's place. A literal beats any default that it meets, but two
 * defaults cancel out, and a trait's patch merges only into a plain list, by keys that are plain values. In such places
 * the parameter goes through an operation that changes nothing, and gives a plain value.
 */
import type { Expr, Node } from "../../cue/syntax/ast";
import { defaultOf } from "../../cue/shapes/shape";
import { labelName } from "../../cue/syntax/tree";
import { expectedShape } from "../../vela/analysis/expected";
import { ancestorsOf } from "../../vela/analysis/guards";
import { slotOf } from "../../vela/analysis/slots";
import type { Unit } from "../../vela/analysis/unit";
import { leavesOf, typeOf } from "./literal";

/** The fields by which Kubernetes' lists are merged, and so those that a `+patchKey` names. */
const mergeKeys = new Set([
  "name",
  "ip",
  "key",
  "type",
  "port",
  "containerPort",
  "mountPath",
  "devicePath",
  "topologyKey",
]);

/** There is none where only the literal itself will do. */
export function readingOf(unit: Unit, literal: Expr, reference: string): string | undefined {
  if (!leavesOf(literal).some((leaf) => mustBePlain(unit, leaf))) return reference;
  if (literal.kind === "list") return `[for item in ${reference} {item}]`;
  switch (typeOf(literal)) {
    case "string":
      return `"\\(${reference})"`;
    case "bytes":
      return `'\\(${reference})'`;
    case "int":
    case "number":
      return `${reference} + 0`;
    case "bool":
      return `${reference} == true`;
    default:
      return undefined;
  }
}

function mustBePlain(unit: Unit, leaf: Expr): boolean {
  const { scopes } = unit.shapes;
  const ancestors = ancestorsOf(unit, leaf);
  const [parent] = ancestors.filter(({ kind }) => kind !== "parenthesised");
  if (parent === undefined || computesWith(parent)) return false;
  if (parent.kind === "binary") return true;
  if (leaf.kind === "list" && leaf.elements.some(({ kind }) => kind === "struct")) return true;

  const { holder } = slotOf(leaf, scopes);
  const isMergeKey =
    holder?.kind === "field" &&
    mergeKeys.has(labelName(holder.label) ?? "") &&
    slotOf(holder, scopes).holder?.kind === "list";
  return isMergeKey || defaultOf(expectedShape(unit, leaf)) !== undefined || !isOwnData(unit, ancestors);
}

/** Such a node takes the default of its operands by itself. */
function computesWith(node: Node): boolean {
  if (node.kind === "binary") return node.operator !== "&" && node.operator !== "|";
  return ["unary", "call", "interpolation", "index", "slice", "if", "for"].includes(node.kind);
}

/** Whether it goes straight into an object that the template makes, and no other line has a say in it. */
function isOwnData(unit: Unit, ancestors: readonly Node[]): boolean {
  const top = ancestors.findLast((each) => each.kind === "field" || each.kind === "let");
  if (top?.kind !== "field" || !/^outputs?$/.test(labelName(top.label) ?? "")) return false;
  return ancestors.every((each) => {
    if (each.kind === "binary" || each.kind === "call") return false;
    if (each.kind === "struct" && each.decls.some(mayAddDefaults)) return false;
    if (each.kind !== "field") return true;
    const others = unit.shapes.scopes.declarationsOf(each).filter((other) => other !== each);
    return others.every(({ value }) =>
      value.kind === "struct" ? !value.decls.some(mayAddDefaults) : typeOf(value) !== undefined,
    );
  });
}

/** An embedded value or a pattern. */
function mayAddDefaults(decl: Node): boolean {
  if (decl.kind === "comprehension") return decl.body.decls.some(mayAddDefaults);
  if (decl.kind === "embedding") return decl.value.kind !== "struct" || decl.value.decls.some(mayAddDefaults);
  return decl.kind === "field" && decl.label.kind === "list";
}
