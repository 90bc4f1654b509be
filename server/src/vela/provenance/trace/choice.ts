/** Which alternative of a disjunction CUE took. */
import type { Expr } from "../../../cue/syntax/ast";
import { data, entriesOf, plainly } from "./values";
import { type Conjunct, Vertex } from "./vertex";

export interface Alternative {
  readonly expression: Expr;
  readonly isDefault: boolean;
}

export function alternativesOf(expression: Expr): Alternative[] {
  if (expression.kind === "binary" && expression.operator === "|")
    return [...alternativesOf(expression.left), ...alternativesOf(expression.right)];
  const isDefault = expression.kind === "unary" && expression.operator === "*";
  return [{ expression: isDefault ? expression.operand : expression, isDefault }];
}

const testedDepth = 3;

/** The default if it fits what is known of `vertex`; else the alternative that knows most of its fields. */
export function choose(
  vertex: Vertex,
  alternatives: readonly Alternative[],
  conjunctOf: (expression: Expr) => Conjunct,
): Expr | undefined {
  const isKnown = vertex.actual !== undefined || vertex.facts.some(({ weak }) => !weak);
  const known = isKnown ? vertex.json(true) : undefined;
  const fitting = [];
  for (const { expression, isDefault } of alternatives.toSorted((a, b) => +b.isDefault - +a.isDefault)) {
    const trial = new Vertex(known === undefined ? undefined : vertex.actual);
    trial.tests.push(...vertex.tests);
    trial.conjuncts.push(conjunctOf(expression));
    const declared = entriesOf(known).filter(([key]) => trial.expand().declares(key)).length;
    if (known !== undefined) trial.conjuncts.push(data(known, plainly));
    if (trial.conflicts(testedDepth)) continue;
    if (isDefault) return expression;
    fitting.push({ expression, declared });
  }
  if (known === undefined && fitting.length > 1) return undefined;
  return fitting.toSorted((a, b) => b.declared - a.declared)[0]?.expression;
}
