/** Tells a template's own faults from those of the values that were invented to evaluate it. */
import type { Problem } from "../base/problem";
import type { Location } from "../base/span";
import type { Symptom } from "../base/symptom";
import { namesIn } from "../cue/names";
import { mergedFieldsNamed } from "../cue/scopes";
import { overlaps } from "../cue/shapes/combine";
import { isEnum } from "../cue/shapes/shape";
import type { Expr, Node } from "../cue/syntax/ast";
import { parseCue } from "../cue/syntax/parser";
import { children, labelName, pathTo, walk } from "../cue/syntax/tree";
import { isReference, trailOf } from "../vela/analysis/references";
import type { Unit } from "../vela/analysis/unit";
import { isCompiledBare } from "./rules/bare-template";
import { takesUnlistedFields } from "./shapes";

/** Another value of the same type could have done. */
const aboutValue = new Set<Symptom>([
  "failed-call",
  "failed-parse",
  "bad-operand",
  "absent-key",
  "false-assertion",
]);

/** A value does not fit what it is unified with. */
const clashes = new Set<Symptom>(["conflict", "false-assertion", "mismatch", "out-of-bounds"]);

/** `units` are those of the definition that was evaluated, the inner ones first. */
export function isOwedToSample(units: readonly Unit[], found: Problem): boolean {
  if (found.code === "missing-kind") return hasChosenKind(units, found);
  return (isOwedToGuess(units, found) || failsAssertion(units, found)) && !failsOnDefaults(units, found);
}

/** As in `if parameter.kind == "secret" {kind: "Secret"}`, where a made-up string meets no condition. */
function hasChosenKind(units: readonly Unit[], { location }: Problem): boolean {
  const { unit, path = [] } = placeOf(units, location) ?? {};
  const object = path.findLast((node) => node.kind === "field")?.value;
  if (unit === undefined || object?.kind !== "struct") return false;
  const setsKind = (node: Node): boolean => mergedFieldsNamed(node, "kind").length > 0;
  const isInvented = (node: Expr): boolean => !hasFixedDefault(unit, node) && !isEnum(unit.shapes.of(node));
  return object.decls.some(
    (decl) => decl.kind === "comprehension" && setsKind(decl) && readsInput(unit, decl.clauses, isInvented),
  );
}

/** Nothing was invented if the template reads only defaults. The webhook evaluates the same, and refuses it. */
function failsOnDefaults(units: readonly Unit[], { symptom, location }: Problem): boolean {
  if (symptom !== "failed-call" && symptom !== "failed-parse" && symptom !== "bad-operand") return false;
  const unit = placeOf(units, location)?.unit;
  if (unit === undefined || !isCompiledBare(unit)) return false;
  const code = unit.syntax.decls.flatMap((decl): Node[] =>
    decl.kind === "field" ? [decl.value, ...[decl.label].filter(isComputed)] : [decl],
  );
  const isInvented = (node: Expr, root: string): boolean =>
    root === "context" || !hasFixedDefault(unit, node);
  return !readsInput(unit, code, isInvented);
}

/** The default of `ref: *image | string` is as made up as the image. */
function hasFixedDefault({ shapes }: Unit, node: Expr): boolean {
  const { default: written, literal } = shapes.of(node).find((each) => each.default !== undefined) ?? {};
  if (written === undefined) return false;
  return literal !== undefined || namesIn(parseCue(written)).every(({ role }) => role !== "reference");
}

/** The template takes something of its input for granted that `parameter` has no good way to ask for. */
export function isOwedToGuess(units: readonly Unit[], { symptom, location }: Problem): boolean {
  if (symptom === undefined) return false;
  const place = placeOf(units, location);
  return place !== undefined && isAboutInput(place.unit, place.path, symptom);
}

export function placeOf(
  units: readonly Unit[],
  { span }: Location,
): { unit: Unit; path: Node[] } | undefined {
  for (const unit of units) {
    const offset = unit.code.fromFile(span.start);
    if (offset !== undefined) return { unit, path: pathTo(unit.syntax, offset) };
  }
  return undefined;
}

/** As `_total: list.Sum(parameter.weights) & 100`, which other values of the same types pass. */
function failsAssertion(units: readonly Unit[], { code, symptom, location, related = [] }: Problem): boolean {
  if (code !== "evaluation-error" || symptom === undefined || !clashes.has(symptom)) return false;
  const isBound = symptom === "out-of-bounds";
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
      root === "parameter" && !hasFixedDefault(unit, node);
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

function isAboutInput(unit: Unit, path: readonly Node[], symptom: Symptom): boolean {
  // Two sampled strings are often the same word, and so make one key of two.
  const labels = path.flatMap((node) => (node.kind === "field" ? [node.label] : []));
  const isConflict = symptom === "conflict" || symptom === "false-assertion";
  if (isConflict && readsInput(unit, labels.filter(isComputed))) return true;
  // The sample cannot know what an open `parameter` should hold.
  if (symptom === "undecided") return takesUnlistedFields(unit.parameter?.shape ?? []);

  const picks = path.filter((node) => node.kind === "selector" || node.kind === "index");
  if (symptom === "absent-field" || symptom === "not-indexable") {
    const suspects = symptom === "absent-field" ? picks.slice(-1) : picks;
    return suspects.some(
      ({ target }) => takesUnlistedFields(unit.shapes.of(target)) && readsInput(unit, [target]),
    );
  }
  const statement = path.findLast(
    ({ kind }) => kind === "field" || kind === "let" || kind === "comprehension",
  );
  return (
    aboutValue.has(symptom) &&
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
