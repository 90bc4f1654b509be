/** Operators whose operands cannot go together, also in branches that no preview takes. */
import { nearestTo } from "../../../base/spelling";
import { isEnum, type Kind, literalsOf } from "../../../cue/shapes/shape";
import type { Binary, Expr } from "../../../cue/syntax/ast";
import { walk } from "../../../cue/syntax/tree";
import { absorbsFailure, ancestorsOf } from "../../../vela/analysis/guards";
import { trailOf } from "../../../vela/analysis/references";
import type { Unit } from "../../../vela/analysis/unit";
import { cueExample } from "../example";
import { replacing, type Rule } from "../rule";

const comparisons = ["==", "!=", "<", "<=", ">", ">="];

export const mismatchedOperands: Rule = {
  code: "mismatched-operands",
  severity: "warning",
  summary: "Two values of different types are added or compared.",
  details:
    "CUE converts nothing, so this fails whenever it is reached. It is an error where the preview's sample " +
    'gets to it. To put a number into a string, write `"port-\\(n)"`.',
  example: cueExample(
    "component",
    'output: {kind: "Note", if parameter.port != _|_ {text: "port-" + parameter.port}}\nparameter: port?: int',
  ),

  *check(unit) {
    for (const node of operationsIn(unit, ["+", "-", ...comparisons])) {
      const [left, right] = [node.left, node.right].map((operand) => typeOf(unit, operand));
      if (!left || !right || left === right || ancestorsOf(unit, node).some(absorbsFailure)) continue;
      yield { span: node, message: `${node.operator} cannot take ${left} and ${right}.` };
    }
  },
};

export const impossibleComparison: Rule = {
  code: "impossible-comparison",
  severity: "warning",
  summary: "A parameter is compared with a string that it cannot be.",
  details:
    "The comparison always has the same result. Mend the string, or add it to the parameter's alternatives.",
  example: cueExample(
    "component",
    'output: {kind: "Note", if parameter.stage == "prd" {urgent: true}}\nparameter: stage: *"dev" | "prod"',
  ),

  *check(unit) {
    for (const { left, right } of operationsIn(unit, ["==", "!="])) {
      const [read, value] = left.kind === "string" ? [right, left] : [left, right];
      if (value.kind !== "string" || value.value === "" || trailOf(unit, read)?.root !== "parameter")
        continue;
      const shape = unit.shapes.of(read);
      const allowed = literalsOf(shape).filter((literal) => typeof literal === "string");
      if (!isEnum(shape) || allowed.length < 2 || allowed.includes(value.value)) continue;
      const meant = nearestTo(value.value, allowed);
      const advice = meant ? ` Did you mean ${JSON.stringify(meant)}?` : "";
      yield {
        span: value,
        message: `${unit.textOf(read)} cannot be ${JSON.stringify(value.value)}.${advice}`,
        fixes: meant ? [replacing(value, JSON.stringify(meant))] : [],
      };
    }
  },
};

function operationsIn({ syntax, place }: Unit, operators: readonly string[]): Binary[] {
  const found: Binary[] = [];
  if (place)
    walk(syntax, (node) => node.kind === "binary" && operators.includes(node.operator) && found.push(node));
  return found;
}

const typeNames: Partial<Record<Kind, string>> = {
  string: "a string",
  bool: "a bool",
  int: "a number",
  float: "a number",
  number: "a number",
};

/** Set if all alternatives are scalars of one type. A Kubernetes field has a rule of its own. */
function typeOf({ shapes }: Unit, operand: Expr): string | undefined {
  if (shapes.referredTo(operand)?.declarations.some(({ api }) => api)) return undefined;
  const names = new Set(shapes.of(operand).map(({ kind }) => typeNames[kind]));
  return names.size === 1 ? [...names][0] : undefined;
}
