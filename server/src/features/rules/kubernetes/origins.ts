/** Follows references back to the syntax that they stand for. */
import type { Expr, Field, ListLiteral, Node } from "../../../cue/syntax/ast";
import { walk } from "../../../cue/syntax/tree";
import { ancestorsOf } from "../../../vela/analysis/guards";
import { isReference } from "../../../vela/analysis/references";
import { isHidden, partsOf } from "../../../vela/analysis/slots";
import type { Unit } from "../../../vela/analysis/unit";

/** Loops over loops are followed this far. */
const maxNesting = 8;

/** What some values are made of, through `if`, `for`, `&`, `|`, embeddings and references. */
export interface Content {
  /** Without those that are hidden. */
  readonly fields: readonly Field[];
  readonly lists: readonly ListLiteral[];
  /** Those that were followed, or could not be. */
  readonly references: readonly Expr[];
}

export function contentIn(unit: Unit, values: readonly Node[], nesting = 0): Content {
  // A set is visited while it grows.
  const nodes = new Set(values);
  for (const node of nodes)
    for (const part of [...partsOf(node), ...originsOf(unit, node, nesting)]) nodes.add(part);
  return {
    fields: [...nodes].filter((node) => node.kind === "field").filter((field) => !isHidden(field)),
    lists: [...nodes].filter((node) => node.kind === "list"),
    references: [...nodes].filter(isReference),
  };
}

/** The expressions that give a list's elements. */
export function elementsIn({ elements }: ListLiteral): Expr[] {
  return elements.flatMap((element) => {
    if (element.kind === "ellipsis") return element.type ?? [];
    return element.kind === "comprehension" ? element.body : element;
  });
}

/** All the nodes that some values depend on, in whatever way. */
export function dependenciesOf(unit: Unit, values: readonly Node[]): Set<Node> {
  const nodes = new Set<Node>();
  const roots = new Set(values);
  for (const root of roots) {
    if (nodes.has(root)) continue;
    walk(root, (node, parent) => {
      nodes.add(node);
      const isName =
        (parent?.kind === "field" && parent.label === node) ||
        (parent?.kind === "selector" && parent.member === node);
      if (node.kind === "identifier" && !isName)
        for (const origin of originsOf(unit, node, 0)) roots.add(origin);
    });
  }
  return nodes;
}

/** The conditions of the `if` clauses around a node. */
export function guardsOf(unit: Unit, node: Node): Expr[] {
  return ancestorsOf(unit, node)
    .flatMap((each) => (each.kind === "comprehension" ? each.clauses : []))
    .flatMap((clause) => (clause.kind === "if" ? clause.condition : []));
}

function originsOf(unit: Unit, node: Node, nesting: number): readonly Node[] {
  if (!isReference(node)) return [];
  const binding = node.kind === "identifier" ? unit.shapes.scopes.resolve(node) : undefined;
  if (binding?.kind === "let") return [binding.clause.value];
  if (binding?.kind === "loopValue") return itemsOf(unit, binding.clause.source, nesting);
  if (node.kind === "index" && node.index.kind === "int") return itemsOf(unit, node.target, nesting);
  const declarations = unit.shapes.referredTo(node)?.declarations ?? [];
  return declarations.flatMap(({ syntax, source }) => (syntax && source === unit.code ? syntax.value : []));
}

function itemsOf(unit: Unit, collection: Expr, nesting: number): Node[] {
  if (nesting === maxNesting) return [];
  const { fields, lists } = contentIn(unit, [collection], nesting + 1);
  return [...fields.map(({ value }) => value), ...lists.flatMap(elementsIn)];
}
