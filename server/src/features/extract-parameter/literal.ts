/** The values that are written out in full, and how each reads as a parameter's default. */
import { applyEdits } from "../../base/edit";
import type { Expr, Node } from "../../cue/syntax/ast";
import { labelName } from "../../cue/syntax/tree";
import { isHidden } from "../../vela/analysis/slots";
import type { Unit } from "../../vela/analysis/unit";
import { marginAt } from "../margins";

/** The type that a user's value must have, if the node is a literal. */
export function typeOf(node: Node): string | undefined {
  switch (node.kind) {
    case "string":
      return node.bytes ? "bytes" : "string";
    case "int":
    case "bool":
      return node.kind;
    case "float":
      return "number";
    case "null":
      return "_";
    case "unary":
      return /^[-+]$/.test(node.operator) && /^(int|float)$/.test(node.operand.kind)
        ? typeOf(node.operand)
        : undefined;
    case "list": {
      const types = new Set(node.elements.map(typeOf));
      if (types.has(undefined)) return undefined;
      return types.size === 1 && !types.has("_") ? `[...${[...types].join("")}]` : "[...]";
    }
    case "struct":
      return node.decls.every(isPlainData) ? "{...}" : undefined;
    default:
      return undefined;
  }
}

function isPlainData(decl: Node): boolean {
  if (decl.kind !== "field" || decl.marker || decl.alias || decl.attributes.length > 0) return false;
  return labelName(decl.label) !== undefined && !isHidden(decl) && typeOf(decl.value) !== undefined;
}

/** What gets a default of its own. In a struct each field does, so that a user can set just one. */
export function leavesOf(literal: Expr): Expr[] {
  if (literal.kind !== "struct" || literal.decls.length === 0) return [literal];
  return literal.decls.flatMap((decl) => (decl.kind === "field" ? leavesOf(decl.value) : []));
}

/** `*3 | int`. Further lines start at the margin of the first. */
export function withDefaults(unit: Unit, literal: Expr): string {
  const edits = leavesOf(literal).map((leaf) => ({
    span: { start: leaf.start - literal.start, end: leaf.end - literal.start },
    text: `*${unit.textOf(leaf)} | ${typeOf(leaf)}`,
  }));
  const [first, ...rest] = applyEdits(unit.textOf(literal), edits).split(/\r?\n/);
  const margin = marginAt(unit.code.text, literal.start);
  // All lines lose the same or nothing, which leaves a text of several lines as it was.
  const cut = rest.every((line) => line === "" || line.startsWith(margin)) ? margin.length : 0;
  return [first, ...rest.map((line) => line.slice(cut))].join("\n");
}
