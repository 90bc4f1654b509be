/** Where in the data a piece of syntax ends up, as far as the syntax around it tells. */
import { isHiddenLabel } from "../../cue/names";
import { mergedParts, type Scopes } from "../../cue/scopes";
import type { Expr, Field, ListLiteral, Node } from "../../cue/syntax/ast";
import { labelName } from "../../cue/syntax/tree";

export interface Slot {
  /** The whole value that the node is a part or an alternative of. */
  readonly value: Node;
  /** The field or list that has this value. A value that is only computed with has none. */
  readonly holder?: Field | ListLiteral;
}

export function slotOf(node: Node, scopes: Scopes): Slot {
  let value = node;
  let parent = scopes.parentOf(value);
  for (; parent; value = parent, parent = scopes.parentOf(value)) {
    const joined = concatenationOf(parent, scopes);
    if (joined) parent = joined;
    else if (!partsOf(parent).includes(value)) break;
  }
  if (parent?.kind === "field") return { value, holder: parent.value === value ? parent : undefined };
  if (parent?.kind !== "list") return { value };
  const isLabel = (outer = scopes.parentOf(parent)): boolean =>
    outer?.kind === "field" && outer.label === parent;
  return { value, holder: isLabel() ? undefined : parent };
}

/** The children of a node that stand for the same value as the node does. */
export function partsOf(node: Node): readonly Node[] {
  switch (node.kind) {
    case "ellipsis":
      return node.type ? [node.type] : [];
    case "unary":
      return node.operator === "*" ? [node.operand] : [];
    case "binary":
      return ["&", "|"].includes(node.operator) || isListSum(node) ? [node.left, node.right] : [];
    case "call":
      return [...mergedParts(node), ...concatenated(node)];
    default:
      return mergedParts(node);
  }
}

export function isHidden({ label }: Field): boolean {
  return isHiddenLabel(label);
}

function isListSum(node: Expr): boolean {
  if (node.kind !== "binary" || node.operator !== "+") return false;
  return [node.left, node.right].some((operand) => operand.kind === "list" || isListSum(operand));
}

/** `a` and `b` of `list.Concat([a, b])`. */
function concatenated(node: Node | undefined): readonly Node[] {
  if (node?.kind !== "call" || node.target.kind !== "selector") return [];
  const [lists] = node.args;
  return labelName(node.target.member) === "Concat" && lists?.kind === "list" ? lists.elements : [];
}

/** The call of `list.Concat` that has this node for its argument. */
function concatenationOf(node: Node, scopes: Scopes): Node | undefined {
  const call = scopes.parentOf(node);
  return node.kind === "list" && concatenated(call) === node.elements ? call : undefined;
}
