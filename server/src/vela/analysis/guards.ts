/** Whether reading a value that may be absent can spoil the result of a piece of CUE. */
import type { Binary, Expr, Field, LetClause, Node } from "../../cue/syntax/ast";
import { children, labelName } from "../../cue/syntax/tree";
import {
  aliasedBy,
  isInside,
  isReference,
  outermost,
  type Reference,
  type Trail,
  trailOf,
  usesOf,
} from "./references";
import { isHidden } from "./slots";
import type { Unit } from "./unit";

/** `x` of `x != _|_`, or of `x == _|_` if that is the operator asked for. */
export function testedBy(node: Node | undefined, operator: "!=" | "=="): Expr | undefined {
  if (node?.kind === "parenthesised") return testedBy(node.value, operator);
  if (node?.kind === "unary" && node.operator === "!")
    return testedBy(node.operand, operator === "!=" ? "==" : "!=");
  if (node?.kind !== "binary" || node.operator !== operator) return undefined;
  return node.right.kind === "bottom" ? node.left : node.left.kind === "bottom" ? node.right : undefined;
}

export function ancestorsOf({ shapes }: Unit, node: Node): Node[] {
  const ancestors: Node[] = [];
  for (let each = shapes.scopes.parentOf(node); each; each = shapes.scopes.parentOf(each))
    ancestors.push(each);
  return ancestors;
}

/**
 * True if, with `needed` absent, evaluation still gets to `node`, fails there, and the failure reaches what
 * KubeVela reads. Where that is in doubt, it is false.
 */
export function isExposed(unit: Unit, node: Node, needed: Trail): boolean {
  const helpers = new Set<Node>();
  // A set's iterator also visits what is added on the way.
  const reads = new Set([node]);
  for (const read of reads) {
    const end = failureEnd(unit, read, needed);
    if (end === "exposed") return true;
    if (end === "absorbed" || helpers.has(end) || isUnderGuard(unit, end, needed)) continue;
    helpers.add(end);
    for (const use of usesOfPart(unit, end, read)) reads.add(use);
  }
  return false;
}

/** How far a failure at `node` spreads. In a `let` or a helper field it counts only where that is used. */
function failureEnd(unit: Unit, node: Node, needed: Trail): "absorbed" | "exposed" | Field | LetClause {
  if (isSkippedInSilence(unit, node)) return "absorbed";
  let child = node;
  for (const parent of ancestorsOf(unit, node)) {
    if (
      absorbsFailure(parent) ||
      isLaterCase(unit, parent, child) ||
      isGuardedBy(unit, parent, child, needed)
    )
      return "absorbed";
    if (parent.kind === "let" || (parent.kind === "field" && isHelper(unit, parent))) return parent;
    child = parent;
  }
  return "exposed";
}

/** `b` of `[if c {a}, b][0]`, the way to write a switch: it counts only where the cases before it do not. */
function isLaterCase({ shapes }: Unit, parent: Node, child: Node): boolean {
  const pick = shapes.scopes.parentOf(parent);
  return (
    parent.kind === "list" &&
    pick?.kind === "index" &&
    pick.target === parent &&
    children(parent)[0] !== child
  );
}

/** KubeVela passes over a trait's undecided `if` or `for` at the top level, or directly in `outputs`. */
function isSkippedInSilence(unit: Unit, node: Node): boolean {
  const ancestors = ancestorsOf(unit, node);
  const holders = ancestors.filter(({ kind }) => kind === "field" || kind === "let" || kind === "list");
  const isShallow = holders.every(
    (each, depth) => depth === 0 && each.kind === "field" && labelName(each.label) === "outputs",
  );
  return unit.place === "trait" && isShallow && ancestors.some(({ kind }) => kind === "if" || kind === "for");
}

/** Whether some condition around `node` holds only if `needed` exists. */
export function isUnderGuard(unit: Unit, node: Node, needed: Trail): boolean {
  const ancestors = ancestorsOf(unit, node);
  return ancestors.some((parent, index) => isGuardedBy(unit, parent, ancestors[index - 1] ?? node, needed));
}

/** A comparison with bottom, an alternative and an optional field all take a failure in their stride. */
export function absorbsFailure(node: Node): boolean {
  if (node.kind === "field") return node.marker === "?";
  if (node.kind !== "binary") return false;
  return node.operator === "|" || (testedBy(node, "!=") ?? testedBy(node, "==")) !== undefined;
}

function isGuardedBy(unit: Unit, parent: Node, child: Node, needed: Trail): boolean {
  if (parent.kind !== "comprehension") return false;
  const earlier = parent.clauses.filter((clause) => clause.end <= child.start);
  const proven = earlier.flatMap((clause) => {
    if (clause.kind === "let") return [];
    return provenBy(unit, clause.kind === "if" ? clause.condition : clause.source);
  });
  return proven.some((trail) => isInside(trail, needed));
}

const proofs = new WeakMap<Node, Trail[]>();

/** What must exist if this is true. That includes all that it reads outright, as it would fail otherwise. */
function provenBy(unit: Unit, condition: Node): Trail[] {
  let proven = proofs.get(condition);
  if (proven === undefined) {
    proofs.set(condition, []);
    proven = [...new Map(prove(unit, condition).map((trail) => [trail.key, trail])).values()];
    proofs.set(condition, proven);
  }
  return proven;
}

function prove(unit: Unit, condition: Node): Trail[] {
  const tested =
    testedBy(condition, "!=") ?? deniedAbsence(unit, condition) ?? comparedWithFallback(unit, condition);
  if (tested) return provenBy(unit, tested);
  if (absorbsFailure(condition) || isEither(condition)) return [];
  if (!isReference(condition)) return children(condition).flatMap((child) => provenBy(unit, child));

  const binding = condition.kind === "identifier" ? unit.shapes.scopes.resolve(condition) : undefined;
  const meaning = binding && aliasedBy(unit, binding);
  const isCondition = meaning?.kind === "binary" || meaning?.kind === "parenthesised";
  const implied = isCondition
    ? [meaning]
    : binding?.kind === "field"
      ? conditionsOfFlag(unit, binding.field)
      : [];
  const trail = trailOf(unit, condition);
  return [...(trail ? [trail] : []), ...implied.flatMap((each) => provenBy(unit, each))];
}

/** `x` of `!absent` with `absent: x == _|_`. */
function deniedAbsence(unit: Unit, node: Node): Expr | undefined {
  if (node.kind !== "unary" || node.operator !== "!" || node.operand.kind !== "identifier") return undefined;
  const binding = unit.shapes.scopes.resolve(node.operand);
  return testedBy(binding && aliasedBy(unit, binding), "==");
}

/** `x` of `(*x | "") != ""`. */
function comparedWithFallback(unit: Unit, node: Node): Expr | undefined {
  if (node.kind !== "binary" || node.operator !== "!=" || node.left.kind !== "parenthesised")
    return undefined;
  const choice = node.left.value;
  if (choice.kind !== "binary" || choice.operator !== "|" || choice.left.kind !== "unary") return undefined;
  return unit.textOf(choice.right) === unit.textOf(node.right) ? choice.left.operand : undefined;
}

/** `c` of `flag: *false | bool` with `if c {flag: true}`. */
function conditionsOfFlag(unit: Unit, flag: Field): Expr[] {
  const [setter, ...others] = unit.shapes.scopes
    .declarationsOf(flag)
    .filter(({ value }) => unit.textOf(value) === "true");
  const around = setter && others.length === 0 ? ancestorsOf(unit, setter) : [];
  const clauses = around.flatMap((node) => (node.kind === "comprehension" ? node.clauses : []));
  return clauses.flatMap((clause) => (clause.kind === "if" ? [clause.condition] : []));
}

function isEither(node: Node): node is Binary {
  return node.kind === "binary" && node.operator === "||";
}

function isHelper(unit: Unit, field: Field): boolean {
  if (isCall(unit, field)) return false;
  if (isHidden(field)) return true;
  const isTopLevel = ancestorsOf(unit, field).every(({ kind }) => kind !== "field" && kind !== "let");
  return isTopLevel && !isRead(unit, field);
}

/** Whether KubeVela reads this field of the top level. */
function isRead(unit: Unit, field: Field): boolean {
  const name = labelName(field.label) ?? "";
  if (unit.role === "details") return !name.startsWith("$");
  if (unit.isStatus) return name === (unit.role === "healthPolicy" ? "isHealth" : "message");
  if (["output", "outputs", "patch", "patchOutputs"].includes(name)) return true;
  // Once it has a trait, all of a component must be concrete.
  return unit.place === "component" && name !== "parameter";
}

/** A call runs wherever it stands, hidden or not, and needs concrete arguments. */
function isCall(unit: Unit, { label, value }: Field): boolean {
  return !unit.textOf(label).startsWith("#") && /^\w+\.#\w+\s*&/.test(unit.textOf(value));
}

/** The references to a helper, less those that pick a part of it in which `node` does not lie. */
function usesOfPart(unit: Unit, helper: Field | LetClause, node: Node): Reference[] {
  const { scopes } = unit.shapes;
  const labels = ancestorsOf(unit, node).flatMap((each) =>
    each.kind === "field" && each.start > helper.start ? [labelName(each.label)] : [],
  );
  const part = labels.at(-1);
  return usesOf(unit, helper).flatMap((use) => {
    const next = scopes.parentOf(use);
    const picksOther = part !== undefined && next?.kind === "selector" && labelName(next.member) !== part;
    return picksOther ? [] : [outermost(unit, use)];
  });
}
