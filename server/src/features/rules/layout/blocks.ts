/** The fields that a template's top level, and the structs in it, are made of. */
import type { Field, Node } from "../../../cue/syntax/ast";
import { children, labelName } from "../../../cue/syntax/tree";

/** The fields that end up in a struct, through conditions, loops, embeddings and `&`. */
export function ownFields(node: Node): Field[] {
  if (node.kind === "comprehension") return ownFields(node.body);
  const passesOn =
    ["file", "struct", "embedding", "parenthesised"].includes(node.kind) ||
    (node.kind === "binary" && node.operator === "&");
  return passesOn
    ? children(node).flatMap((child) => (child.kind === "field" ? [child] : ownFields(child)))
    : [];
}

export function blocksNamed(node: Node, name: string): Field[] {
  return ownFields(node).filter((field) => labelName(field.label) === name);
}
