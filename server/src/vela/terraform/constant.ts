import type { SyntaxNode } from "@lezer/common";
import { isDeepStrictEqual } from "node:util";
import { isObject, type Json, valueAt } from "../../base/json";
import { childrenOf, textOf } from "./syntax";
import { templatePieces } from "./template";

/** KubeVela evaluates with no variables and no functions, so it would fail on this expression. */
export class NotConstant extends Error {}

/** A `for` expression or a template directive. KubeVela can evaluate those, and this module does not. */
export class NotEvaluated extends Error {}

/** The value of an expression that depends on nothing. Throws `NotConstant` or `NotEvaluated`. */
export function constantOf(text: string, node: SyntaxNode | null | undefined): Json {
  if (!node) throw new NotConstant("is incomplete");
  const children = childrenOf(node);
  switch (node.name) {
    case "NumericLit":
      return Number(textOf(text, node));
    case "BoolLit":
      return textOf(text, node) === "true";
    case "NullLit":
      return null;
    case "StringLit":
    case "QuotedTemplate":
    case "HeredocTemplate":
      return templateValue(text, node);
    case "Tuple":
      return node.getChildren("Expression").map((item) => constantOf(text, item));
    case "Object":
      return Object.fromEntries(node.getChildren("ObjectElem").map((entry) => objectEntry(text, entry)));
    case "UnaryOperation": {
      const operand = termValue(text, children.slice(1));
      return textOf(text, children[0]) === "!" ? !toBoolean(operand) : -toNumber(operand);
    }
    case "BinaryOperation": {
      const at = children.findIndex(({ name }) => /^(Arith|Compare|Logic)Op$/.test(name));
      const [left, right] = [children.slice(0, at), children.slice(at + 1)];
      return operate(textOf(text, children[at]), termValue(text, left), termValue(text, right));
    }
    case "Conditional": {
      const [condition, whenTrue, whenFalse] = node.getChildren("Expression");
      return constantOf(text, toBoolean(constantOf(text, condition)) ? whenTrue : whenFalse);
    }
    case "VariableExpr":
      throw new NotConstant(`refers to \`${textOf(text, node)}\``);
    case "FunctionCall":
      throw new NotConstant(`calls \`${textOf(text, node.getChild("FunctionName"))}\``);
    case "ForExpr":
    case "TemplateDirective":
      throw new NotEvaluated();
    default:
      return termValue(text, children);
  }
}

/** An operand, perhaps in parentheses, then any number of `[index]` and `.name`. */
function termValue(text: string, nodes: readonly SyntaxNode[]): Json {
  const [operand, ...steps] = nodes.filter(({ name }) => name !== "(" && name !== ")");
  return steps.reduce(
    (value, step) => {
      if (step.name === "Splat") throw new NotEvaluated();
      const index = step.firstChild?.getChild("Expression");
      const key = index ? constantOf(text, index) : textOf(text, step).slice(1).trim();
      const found = valueAt(value, isObject(value) ? toText(key) : toNumber(key));
      if (found === undefined) throw new NotConstant(`has no element \`${toText(key)}\``);
      return found;
    },
    constantOf(text, operand),
  );
}

function objectEntry(text: string, entry: SyntaxNode): [string, Json] {
  const key = entry.getChild("ObjectKey");
  const written = textOf(text, key);
  const isBareName = /^[\p{ID_Start}_][\p{ID_Continue}-]*$/u.test(written);
  return [
    isBareName ? written : toText(constantOf(text, key)),
    constantOf(text, entry.getChild("Expression")),
  ];
}

function templateValue(text: string, template: SyntaxNode): Json {
  const values = templatePieces(text, template).map((piece) => {
    if (typeof piece === "string") return piece.normalize();
    return constantOf(text, piece.name === "TemplateInterpolation" ? piece.getChild("Expression") : piece);
  });
  // A string that is one interpolation and nothing else has that value, of whatever type.
  return values.length === 1 ? (values[0] ?? null) : values.map(toText).join("");
}

const numericOperators: Readonly<Record<string, (a: number, b: number) => Json>> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  "%": (a, b) => a % b,
  "<": (a, b) => a < b,
  ">": (a, b) => a > b,
  "<=": (a, b) => a <= b,
  ">=": (a, b) => a >= b,
};

function operate(operator: string, left: Json, right: Json): Json {
  if (operator === "==" || operator === "!=") return isDeepStrictEqual(left, right) === (operator === "==");
  if (operator === "&&") return [left, right].map(toBoolean).every(Boolean);
  if (operator === "||") return [left, right].map(toBoolean).some(Boolean);
  const result = numericOperators[operator]?.(toNumber(left), toNumber(right)) ?? NaN;
  if (typeof result === "number" && !Number.isFinite(result)) throw new NotConstant("is not a finite number");
  return result;
}

export function toText(value: Json): string {
  if (typeof value === "object") throw new NotConstant("needs a string");
  return String(value);
}

function toNumber(value: Json): number {
  const number = typeof value === "string" && value.trim() !== "" ? Number(value) : value;
  if (typeof number !== "number" || Number.isNaN(number)) throw new NotConstant("needs a number");
  return number;
}

export function toBoolean(value: Json): boolean {
  if (value === true || value === "true" || value === "1") return true;
  if (value === false || value === "false" || value === "0") return false;
  throw new NotConstant("needs true or false");
}
