/** Every value that a piece of CUE puts into a Kubernetes object of a known kind. */
import { Attached } from "../../../base/attached";
import { elementOf } from "../../../cue/shapes/members";
import type { Shape } from "../../../cue/shapes/shape";
import type { Expr, Field, ListLiteral, Node } from "../../../cue/syntax/ast";
import { labelName, walk } from "../../../cue/syntax/tree";
import { expectedAt, expectedOfField } from "../../../vela/analysis/objects";
import { isReference } from "../../../vela/analysis/references";
import { isHidden, slotOf } from "../../../vela/analysis/slots";
import type { Unit } from "../../../vela/analysis/unit";
import { contentIn, elementsIn } from "./origins";

export interface Write {
  /** An element of a list has none. */
  readonly field?: Field;
  readonly value: Expr;
  /** What is expected of the struct or list that has the value. */
  readonly container: Shape;
  /** There is none for a field that Kubernetes does not have. */
  readonly expected?: Shape;
  /** The reference that brings it into the object, if it is written elsewhere. */
  readonly through?: Node;
}

const known = new Attached<Unit, Write[]>();

export function writesOf(unit: Unit): Write[] {
  const writes = known.get(unit) ?? findWrites(unit);
  known.set(unit, writes);
  return writes;
}

function findWrites(unit: Unit): Write[] {
  if (unit.place === undefined) return [];
  const writes = new Map<Node, Write>();
  const references: [value: Node, expected: Shape, through: Node][] = [];
  walk(unit.syntax, (node) => {
    const isWriter = node.kind === "list" || (node.kind === "field" && !isHidden(node));
    const expected =
      isWriter || (isReference(node) && slotOf(node, unit.shapes.scopes).holder)
        ? expectedAt(unit, node)
        : undefined;
    if (expected === undefined) return;
    if (isWriter) for (const write of writesBy(node, expected)) writes.set(write.value, write);
    else references.push([node, expected, node]);
  });

  // The list grows while it is visited. What several references lead to is held against the first.
  for (const [value, expected, through] of references) {
    const { fields, lists } = contentIn(unit, [value]);
    for (const write of [...fields, ...lists].flatMap((writer) => writesBy(writer, expected))) {
      if (writes.has(write.value)) continue;
      writes.set(write.value, { ...write, through });
      if (write.expected) references.push([write.value, write.expected, through]);
    }
  }
  return [...writes.values()];
}

function writesBy(writer: Field | ListLiteral, container: Shape): Write[] {
  if (writer.kind === "list")
    return elementsIn(writer).map((value) => ({ value, container, expected: elementOf(container) }));
  const expected = expectedOfField(container, labelName(writer.label));
  return [{ field: writer, value: writer.value, container, expected }];
}
