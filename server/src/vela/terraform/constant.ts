import { isDeepStrictEqual } from "node:util";
import type { Json } from "../../base/json";
import { childOf, childrenOf, type HclNode } from "./parse";
import { templatePieces } from "./template";

/** KubeVela evaluates with no variables and no functions, so it would fail on this expression. */
export class NotConstant extends Error {}

/** A `for` expression, a template directive or a lookup in a literal. KubeVela can evaluate those, and this module does not. */
export class NotEvaluated extends Error {}

/** The value of an expression that depends on nothing. Throws `NotConstant` or `NotEvaluated`. */
export function constantOf(node: HclNode | undefined): Json {
  if (!node) throw new NotConstant("is incomplete");
  const { kind, text, children } = node;
  switch (kind) {
    case "NumericLit":
      return toNumber(text);
    case "BoolLit":
      return text === "true";
    case "NullLit":
      return null;
    case "StringLit":
    case "QuotedTemplate":
    case "HeredocTemplate":
      return templateValue(node);
    case "Tuple":
      return childrenOf(node, "Expression").map(constantOf);
    case "Object":
      return Object.fromEntries(childrenOf(node, "ObjectElem").map(objectEntry));
    case "UnaryOperation": {
      const operand = termValue(children.slice(1));
      return text.startsWith("!") ? !toBoolean(operand) : -toNumber(operand);
    }
    case "BinaryOperation": {
      const at = children.findIndex((child) => /^(Arith|Compare|Logic)Op$/.test(child.kind));
      return operate(
        children[at]?.text ?? "",
        termValue(children.slice(0, at)),
        termValue(children.slice(at + 1)),
      );
    }
    case "Conditional": {
      const [condition, whenTrue, whenFalse] = childrenOf(node, "Expression");
      return constantOf(toBoolean(constantOf(condition)) ? whenTrue : whenFalse);
    }
    case "VariableExpr":
      throw new NotConstant(`refers to \`${text}\``);
    case "FunctionCall":
      throw new NotConstant(`calls \`${text.split("(")[0]}\``);
    case "ForExpr":
    case "TemplateDirective":
      throw new NotEvaluated();
    default:
      return termValue(children);
  }
}

/** An operand, perhaps in parentheses. Lookups such as `.name` follow it as siblings. */
function termValue(nodes: readonly HclNode[]): Json {
  const [operand, ...lookups] = nodes.filter(({ kind }) => kind !== "(" && kind !== ")");
  const value = constantOf(operand);
  if (lookups.length > 0) throw new NotEvaluated();
  return value;
}

function objectEntry(entry: HclNode): [string, Json] {
  const key = childOf(entry, "ObjectKey");
  const isBareName = key && /^[\p{ID_Start}_][\p{ID_Continue}-]*$/u.test(key.text);
  return [isBareName ? key.text : toText(constantOf(key)), constantOf(childOf(entry, "Expression"))];
}

function templateValue(template: HclNode): Json {
  const values = templatePieces(template).map((piece) => {
    if (typeof piece === "string") return piece.normalize();
    return constantOf(piece.kind === "TemplateInterpolation" ? childOf(piece, "Expression") : piece);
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
  const calculate = numericOperators[operator];
  if (!calculate) throw new NotEvaluated();
  const result = calculate(toNumber(left), toNumber(right));
  if (typeof result === "number" && !Number.isFinite(result)) throw new NotConstant("is not a finite number");
  return result;
}

export function toText(value: Json): string {
  if (typeof value === "object") throw new NotConstant("needs a string");
  return String(value);
}

function toNumber(value: Json): number {
  const number = typeof value === "string" && value.trim() !== "" ? Number(value) : value;
  if (typeof number !== "number" || !Number.isFinite(number)) throw new NotConstant("needs a number");
  return number;
}

export function toBoolean(value: Json): boolean {
  if (value === true || value === "true" || value === "1") return true;
  if (value === false || value === "false" || value === "0") return false;
  throw new NotConstant("needs true or false");
}
