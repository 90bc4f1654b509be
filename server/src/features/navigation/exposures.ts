/** The expressions that depend on how a field's name is spelt, where no reference shows it. */
import { encloses } from "../../base/span";
import type { Declaration, Shape } from "../../cue/shapes/shape";
import type { Binary, Expr, Node } from "../../cue/syntax/ast";
import { walk } from "../../cue/syntax/tree";
import {
  aliasedBy,
  isTested,
  outermost,
  pickedName,
  type Reference,
  referencesIn,
  trailOf,
} from "../../vela/analysis/references";
import type { Unit } from "../../vela/analysis/unit";
import { takesUnlistedFields } from "../shapes";
import { chainOf } from "./occurrences";
import { type Struct, structOf, structsBelow } from "./structs";

/** Structs whose field names matter, and why. */
export type Exposure = [readonly Struct[], string];

export function exposuresInExpressions(unit: Unit, name: string): Exposure[] {
  const found: Exposure[] = [];
  walk(unit.syntax, (node) => found.push(...exposuresBy(node, unit, name)));
  return found;
}

function exposuresBy(node: Node, unit: Unit, name: string): Exposure[] {
  const { shapes } = unit;
  if (node.kind === "call" && !/^(len|close|or)$/.test(unit.textOf(node.target))) {
    const passed = dataBelow(node.args.map((argument) => shapes.of(argument)));
    return [
      [passed, `is in a value that is passed to ${unit.textOf(node.target)}, where it cannot be followed`],
    ];
  }
  if (node.kind === "for" && node.key && node.key.name !== "_")
    return [[[structOf(shapes.of(node.source))], `is read as the key ${node.key.name} of a loop`]];
  if (node.kind === "index" && node.index.kind !== "string")
    return [
      [[structOf(shapes.of(node.target))], `may be looked up by a computed name, in ${unit.textOf(node)}`],
    ];
  if (node.kind === "field") {
    const { shape, declarations } = shapes.declaredBy(node);
    const conjuncts = declarations.length > 1 ? [node.value] : [];
    return [...byLabels(shape, unit, name), ...byForeignData(conjuncts, shape, unit, name)];
  }
  if (node.kind === "struct") {
    const embedded = node.decls.flatMap((decl) => (decl.kind === "embedding" ? decl.value : []));
    return byForeignData(embedded, shapes.of(node), unit, name);
  }
  if (node.kind !== "binary") return [];
  if (node.operator === "&") return byUnifying(node, unit, name);
  const isComparison =
    /^[=!]=$/.test(node.operator) && [node.left, node.right].some(({ kind }) => kind === "list");
  const compared = isComparison ? dataBelow([shapes.of(node.left), shapes.of(node.right)]) : [];
  return [[compared, "is in a value that is compared with another"]];
}

/** By the labels of a struct that name no one field. */
function byLabels(shape: Shape, unit: Unit, name: string): Exposure[] {
  const struct = structOf(shape);
  // A computed label beside a struct, as among `outputs`, is meant for another one.
  const isScalar = !struct.get(name)?.some(({ value }) => value().some(({ kind }) => kind === "struct"));
  const label = shape
    .flatMap(({ patterns = [] }) => patterns)
    .flatMap(({ syntax, source }) => (syntax && source === unit.code ? syntax.label : []))
    .find((each) => (each.kind === "list" ? !/^\[(string|_)\]$/.test(unit.textOf(each)) : isScalar));
  return label ? [[[struct], `may be meant by the label ${unit.textOf(label)}`]] : [];
}

function byUnifying(node: Binary, unit: Unit, name: string): Exposure[] {
  const operands = [node.left, node.right];
  const whole = unit.shapes.of(node);
  const all = (reason: string): Exposure[] => [[dataBelow([whole]), reason]];
  const foreign = operands.find((operand) => isImported(operand, unit));
  if (foreign) return all(`is given to ${unit.textOf(foreign)}, which may read it by name`);
  const merged = byForeignData(operands, whole, unit, name);
  if (merged.length > 0) return merged;

  const inHelpers = operands.flatMap((operand) => referencesInHelper(operand, unit));
  const unfollowed = (use: Node): string => `may be read in ${unit.textOf(use)}, where it cannot be followed`;
  const picking = inHelpers.find((each) => picksBlindly(each, unit, name));
  if (picking) return all(unfollowed(picking));
  return inHelpers
    .filter((each) => passesBlindly(each, unit, name))
    .map((each) => [dataBelow(valuesOf(whole)), unfollowed(each)]);
}

/** By keys that this code does not spell: those of `context`, of an open parameter or of a parsed text. */
function byForeignData(conjuncts: readonly Expr[], whole: Shape, unit: Unit, name: string): Exposure[] {
  const data = conjuncts.find((each) => {
    const [root, shape] = [trailOf(unit, each)?.root, unit.shapes.of(each)];
    if (root === undefined && each.kind !== "call") return false;
    return root === "context" || (isUntyped(shape) && !dataBelow([shape]).some((struct) => struct.has(name)));
  });
  return data ? [[dataBelow([whole]), `may be set by ${unit.textOf(data)}, whose keys would stay`]] : [];
}

/** Those to the helper's own fields. */
function referencesInHelper(helper: Expr, unit: Unit): Reference[] {
  const { root } = chainOf(helper);
  const binding = root.kind === "identifier" ? unit.shapes.scopes.resolve(root) : undefined;
  const body = binding && aliasedBy(unit, binding);
  if (body === undefined) return [];
  return referencesIn(unit).filter(
    (node) => encloses(body, node) && !isImported(node, unit) && trailOf(unit, node)?.root === undefined,
  );
}

/** It reads that name from a value without a type, such as the helper's input. */
function picksBlindly(node: Reference, { shapes }: Unit, name: string): boolean {
  return node.kind !== "identifier" && pickedName(node) === name && lacks(shapes.of(node.target), name);
}

/** It hands on the whole of such a value. */
function passesBlindly(node: Reference, unit: Unit, name: string): boolean {
  const { shapes } = unit;
  const { root } = chainOf(node);
  const binding = root.kind === "identifier" ? shapes.scopes.resolve(root) : undefined;
  if (binding?.kind !== "field" || outermost(unit, node) !== node || isTested(shapes.scopes, node))
    return false;
  return isUntyped(shapes.of(node)) && lacks(shapes.of(node), name);
}

/** It may have fields that it does not list, or elements that do. */
function isUntyped(shape: Shape): boolean {
  return (
    takesUnlistedFields(shape) ||
    shape.some(({ elements }) => elements?.every((element) => takesUnlistedFields(element())))
  );
}

function lacks(shape: Shape, name: string): boolean {
  return !structOf(shape).has(name);
}

function isImported(expression: Expr, { shapes }: Unit): boolean {
  const { root } = chainOf(expression);
  return root.kind === "identifier" && shapes.scopes.resolve(root)?.kind === "import";
}

export function dataBelow(shapes: readonly Shape[]): Struct[] {
  return structsBelow(shapes, isData);
}

export function valuesOf(shape: Shape): Shape[] {
  const declarations = [...structOf(shape).values(), ...shape.map(({ patterns = [] }) => patterns)].flat();
  return declarations.filter(isData).map(({ value }) => value());
}

function isData({ hidden }: Declaration): boolean {
  return !hidden;
}
