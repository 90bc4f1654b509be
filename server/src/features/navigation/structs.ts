/** Finds the structs that a piece of CUE builds, to learn which labels end up as the same field. */
import { Attached } from "../../base/attached";
import { unify } from "../../cue/shapes/combine";
import type { Declaration, Shape } from "../../cue/shapes/shape";
import type { Node } from "../../cue/syntax/ast";
import { fieldsNamed, walk } from "../../cue/syntax/tree";
import { peersOf } from "../../vela/analysis/addon-package";
import type { Unit } from "../../vela/analysis/unit";

/** The fields of a value, over all its alternatives. */
export type Struct = ReadonlyMap<string, readonly Declaration[]>;

type Value = () => Shape;

/** Recursive definitions can be combined in more ways than are worth visiting. */
const maxShapes = 20_000;

/** The structs at any depth of some shapes, through the declarations that are written in CUE and `follows`. */
export function structsBelow(
  roots: readonly Shape[],
  follows: (declaration: Declaration) => boolean = () => true,
): Struct[] {
  const structs: Struct[] = [];
  // A set's iterator also visits what is added on the way.
  const shapes = new Set(roots);
  const ids = new Map<Value, number>();
  const seen = new Set<string>();
  const idOf = (value: Value): number => ids.get(value) ?? ids.set(value, ids.size).size - 1;
  const visit = (values: readonly Value[]): void => {
    const key = values.map(idOf).join();
    if (values.length === 0 || seen.has(key) || shapes.size >= maxShapes) return;
    seen.add(key);
    // Side by side and not unified: a conflict or a condition must hide none of them.
    shapes.add([...new Set(values.flatMap((value) => value()))]);
  };
  const valuesOf = (declarations: readonly Declaration[]): Value[] => [
    ...new Set(declarations.filter((each) => each.syntax && follows(each)).map(({ value }) => value)),
  ];

  for (const shape of shapes) {
    const struct = structOf(shape);
    const patterns = shape.flatMap((variant) => variant.patterns ?? []);
    const forAll = patterns.filter((pattern) => pattern.matchesAll);
    if (struct.size > 0) structs.push(struct);
    for (const declarations of struct.values()) visit(valuesOf([...declarations, ...forAll]));
    visit(valuesOf(patterns));
    visit([...new Set(shape.flatMap((variant) => variant.elements ?? []))]);
  }
  return structs;
}

export function structOf(shape: Shape): Struct {
  if (shape.length === 1 && shape[0]?.fields) return shape[0].fields;
  const struct = new Map<string, Declaration[]>();
  for (const { fields = [] } of shape) {
    for (const [name, declarations] of fields)
      struct.set(name, [...new Set([...(struct.get(name) ?? []), ...declarations])]);
  }
  return struct;
}

const known = new Attached<Unit, Struct[]>();

export function structsIn(unit: Unit): readonly Struct[] {
  let structs = known.get(unit);
  if (structs === undefined) {
    const { shapes, syntax } = unit;
    const roots = [wholeOf(unit)];
    // What is no field's value cannot be reached from the top.
    walk(syntax, (node, parent) => {
      const mayBuild = node.kind === "struct" || node.kind === "list" || node.kind === "binary";
      if (mayBuild && parent && standsApart(node, parent)) roots.push(shapes.of(node));
    });
    known.set(unit, (structs = structsBelow(roots)));
  }
  return structs;
}

/** The top level of the unit, with what KubeVela joins to it: an addon's other files, a status block's input. */
export function wholeOf(unit: Unit): Shape {
  const written = [unit, ...peersOf(unit)].map(({ shapes, syntax }) => shapes.of(syntax));
  const given = unit.isStatus && fieldsNamed(unit.syntax.decls, "parameter").length > 0 && unit.parameter;
  if (given) written.push([{ kind: "struct", fields: new Map([[given.name, given.declarations]]) }]);
  return unify(written);
}

function standsApart(node: Node, parent: Node): boolean {
  if (node.kind === "binary" && node.operator !== "&") return false;
  return ["let", "for", "call", "parenthesised", "index", "selector"].includes(parent.kind);
}
