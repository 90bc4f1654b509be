import type { Binary, Expr } from "../../../cue/syntax/ast";
import { absorbsFailure, ancestorsOf, isExposed, testedBy } from "../../../vela/analysis/guards";
import {
  isInside,
  outermost,
  type Reference,
  referencesIn,
  type Trail,
  trailOf,
} from "../../../vela/analysis/references";
import type { Unit } from "../../../vela/analysis/unit";
import { statusExample } from "../example";
import { type CodeFix, replacing, type Rule } from "../rule";

export const noShortCircuit: Rule = {
  code: "no-short-circuit",
  severity: "warning",
  summary: "A guard on one side of `&&` or `||` is meant to protect the other side, and does not.",
  details:
    "CUE evaluates both operands, so `x != _|_ && x > 0` fails where `x` is absent instead of being false. " +
    "In a condition write `if x != _|_ if x > 0`. In a value, give the field a default and set it under such a condition.",
  example: statusExample(
    "customStatus",
    'let status = context.output.status\nmessage: *"waiting" | string\nif status.readyReplicas != _|_ && status.readyReplicas > 0 {\n\tmessage: "up"\n}',
  ),

  *check(unit) {
    const reported = new Set<Binary>();
    for (const node of referencesIn(unit).filter((each) => outermost(unit, each) === each)) {
      const trail = trailOf(unit, node);
      const found = trail && shortCircuitOf(unit, node, trail);
      if (!found || reported.has(found.operation) || !isExposed(unit, node, found.guarded)) continue;
      reported.add(found.operation);
      const { operator } = found.operation;
      const message = `${operator} evaluates both sides, so this fails where ${unit.textOf(found.tested)} is absent.`;
      yield { span: node, message, fixes: splitFix(unit, found.operation) };
    }
  },
};

/** The operation whose one side tests for something that `node`, on its other side, needs. */
export function shortCircuitOf(
  unit: Unit,
  node: Reference,
  trail: Trail,
): { operation: Binary; tested: Expr; guarded: Trail } | undefined {
  for (const parent of ancestorsOf(unit, node)) {
    if (absorbsFailure(parent) || parent.kind === "field" || parent.kind === "if") return undefined;
    if (parent.kind !== "binary" || (parent.operator !== "&&" && parent.operator !== "||")) continue;
    const other = node.start >= parent.right.start ? parent.left : parent.right;
    for (const operand of operandsOf(other, parent.operator)) {
      const tested = testedBy(operand, parent.operator === "&&" ? "!=" : "==");
      const guarded = tested && trailOf(unit, tested);
      if (tested && guarded && (isInside(trail, guarded) || isInside(guarded, trail))) {
        return { operation: parent, tested, guarded: isInside(trail, guarded) ? guarded : trail };
      }
    }
  }
  return undefined;
}

function operandsOf(node: Expr, operator: string): Expr[] {
  if (node.kind === "parenthesised") return operandsOf(node.value, operator);
  return node.kind === "binary" && node.operator === operator
    ? [node.left, node.right].flatMap((side) => operandsOf(side, operator))
    : [node];
}

/** Clauses of an `if` do stop at the first that is false. */
function splitFix(unit: Unit, operation: Binary): CodeFix[] {
  const outer = ancestorsOf(unit, operation).find((node) => node.kind !== "binary" || node.operator !== "&&");
  if (operation.operator !== "&&" || outer?.kind !== "if") return [];
  const operands = operandsOf(outer.condition, "&&");
  const guardsFirst = operands.toSorted((a, b) => Number(!testedBy(a, "!=")) - Number(!testedBy(b, "!=")));
  return [
    replacing(
      outer.condition,
      guardsFirst.map((each) => unit.textOf(each)).join(" if "),
      "Use one if for each condition",
    ),
  ];
}
