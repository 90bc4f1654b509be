/** Tells a template's own faults from those of the values that were invented to evaluate it. */
import type { Problem } from "../base/problem";
import type { Location } from "../base/span";
import { overlaps } from "../cue/shapes/combine";
import { defaultOf, isEnum } from "../cue/shapes/shape";
import type { Expr, Node } from "../cue/syntax/ast";
import { children, labelName, pathTo, walk } from "../cue/syntax/tree";
import { isReference, trailOf } from "../vela/analysis/references";
import type { Unit } from "../vela/analysis/unit";
import { takesUnlistedFields } from "./shapes";

/** What CUE says where another value of the same type could have done. */
const aboutValue =
  /error in call to|index out of range|division by zero|undefined field|conflicting values (true|false) and (true|false)/;

/** A value does not fit what it is unified with. */
const clash = /conflicting values|no alternative fits|expected .*, found (?!only the type)/;

/** What it does not fit is a bound or a validator. */
const outOfBounds = /expected ([<>]|[=!]~|!=|[\w/]+\.[A-Z]).*, found /;

/** `units` are those of the definition that was evaluated, the inner ones first. */
export function isOwedToSample(units: readonly Unit[], found: Problem): boolean {
  return isOwedToGuess(units, found) || failsAssertion(units, found);
}

/** The template takes something of its input for granted that `parameter` has no good way to ask for. */
export function isOwedToGuess(units: readonly Unit[], { code, message, location }: Problem): boolean {
  if (code !== "evaluation-error" && code !== "status-error") return false;
  const place = placeOf(units, location);
  return place !== undefined && isAboutInput(place.unit, place.path, message);
}

/** `parameter` says no with a check that CUE does not tie to a given value, such as a validator of a struct. */
export function isRefusedByParameter(units: readonly Unit[], { code, message, location }: Problem): boolean {
  if (code !== "evaluation-error" || !/^parameter[.[:]/.test(message)) return false;
  const { unit, path = [] } = placeOf(units, location) ?? {};
  const isDeliberate = (node: Node): boolean =>
    node.kind === "bottom" ||
    (node.kind === "binary" && node.operator === "&") ||
    (node.kind === "call" && unit?.textOf(node.target) === "error");
  const isCheck = clash.test(message) && !message.includes("conflicting values");
  return isCheck || path.some(isDeliberate);
}

function placeOf(units: readonly Unit[], { span }: Location): { unit: Unit; path: Node[] } | undefined {
  for (const unit of units) {
    const offset = unit.code.fromFile(span.start);
    if (offset !== undefined) return { unit, path: pathTo(unit.syntax, offset) };
  }
  return undefined;
}

/** As `_total: list.Sum(parameter.weights) & 100`, which other values of the same types pass. */
function failsAssertion(units: readonly Unit[], { code, message, location, related = [] }: Problem): boolean {
  if (code !== "evaluation-error" || !clash.test(message)) return false;
  const isBound = outOfBounds.test(message);
  return [location, ...related.map((each) => each.location)].some((each) => {
    const { unit, path = [] } = placeOf(units, each) ?? {};
    const statement = path.findLast(({ kind }) => kind === "field" || kind === "let");
    if (unit === undefined || (statement?.kind !== "field" && statement?.kind !== "let")) return false;
    // Two declarations that give a field two values are a mistake, though they may happen to agree.
    const declarations =
      statement.kind === "field" && isBound ? unit.shapes.scopes.declarationsOf(statement) : [statement];
    const conjuncts = declarations.flatMap(({ value }) => conjunctsOf(value));
    const shapes = conjuncts.map((conjunct) => unit.shapes.of(conjunct));
    const isSampled = (node: Expr, root: string): boolean =>
      root === "parameter" && defaultOf(unit.shapes.of(node)) === undefined;
    const varies = (conjunct: Expr): boolean => {
      const shape = unit.shapes.of(conjunct);
      const isConstant = isEnum(shape) && shape.length === 1;
      // The text around an interpolation may be what fails.
      return !isConstant && conjunct.kind !== "interpolation" && readsInput(unit, [conjunct], isSampled);
    };
    // Where the value is a property as it was given, CUE names only the bound, which may lie in a definition.
    if (isBound && related.length === 0) conjuncts.push(...namesakesOf(unit, statement));
    if (isBound) return conjuncts.some(varies);
    return (
      conjuncts.length > 1 &&
      conjuncts.some(varies) &&
      shapes.flat().every(({ kind }) => kind !== "struct" && kind !== "list") &&
      shapes.every((a) => shapes.every((b) => overlaps(a, b)))
    );
  });
}

/** The values of all fields with the statement's label, wherever they stand. */
function namesakesOf({ syntax }: Unit, statement: Node): Expr[] {
  const name = statement.kind === "field" ? labelName(statement.label) : undefined;
  const values: Expr[] = [];
  walk(syntax, (node) => {
    if (name !== undefined && node.kind === "field" && labelName(node.label) === name)
      values.push(node.value);
  });
  return values;
}

function conjunctsOf(node: Expr): Expr[] {
  if (node.kind === "parenthesised") return conjunctsOf(node.value);
  return node.kind === "binary" && node.operator === "&"
    ? [node.left, node.right].flatMap(conjunctsOf)
    : [node];
}

function isAboutInput(unit: Unit, path: readonly Node[], message: string): boolean {
  // Two sampled strings are often the same word, and so make one key of two.
  const labels = path.flatMap((node) => (node.kind === "field" ? [node.label] : []));
  if (message.includes("conflicting values") && readsInput(unit, labels.filter(isComputed))) return true;
  // The sample cannot know what an open `parameter` should hold.
  if (message.includes("unresolved disjunction")) return takesUnlistedFields(unit.parameter?.shape ?? []);

  const picks = path.filter((node) => node.kind === "selector" || node.kind === "index");
  if (/ does not exist\b|want list or struct/.test(message)) {
    const pick = picks.at(-1);
    const suspects = message.includes(" does not exist") ? picks.filter((each) => each === pick) : picks;
    return suspects.some(
      ({ target }) => takesUnlistedFields(unit.shapes.of(target)) && readsInput(unit, [target]),
    );
  }
  const statement = path.findLast(
    ({ kind }) => kind === "field" || kind === "let" || kind === "comprehension",
  );
  return (
    aboutValue.test(message) &&
    statement !== undefined &&
    readsInput(unit, [statement.kind === "field" ? statement.value : statement])
  );
}

function isComputed({ kind }: Node): boolean {
  return kind !== "identifier" && kind !== "list";
}

/** Directly, or through helpers and loops. A status block's objects are as Kubernetes has them, so no input. */
function readsInput(
  unit: Unit,
  starts: readonly Node[],
  counts = (_: Expr, root: string): boolean => root === "parameter" || !unit.isStatus,
): boolean {
  const { scopes } = unit.shapes;
  // A set's iterator also visits what is added on the way.
  const nodes = new Set(starts);
  for (const node of nodes) {
    const root = isReference(node) ? trailOf(unit, node)?.root : undefined;
    if (root && isReference(node)) {
      if (counts(node, root)) return true;
      if (node.kind === "index") nodes.add(node.index);
      continue;
    }
    const binding = node.kind === "identifier" ? scopes.resolve(node) : undefined;
    if (binding?.kind === "field")
      for (const { value } of scopes.declarationsOf(binding.field)) nodes.add(value);
    if (binding && "clause" in binding) nodes.add(binding.clause);
    for (const child of node.kind === "selector" ? [node.target] : children(node)) nodes.add(child);
  }
  return false;
}
