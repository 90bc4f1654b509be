/** CUE's operators and types on concrete values, as far as they are plain. The engine does the rest. */
import { isDeepStrictEqual } from "node:util";
import type { Json } from "../../../base/json";
import type { Interpolation, Literal } from "../../../cue/syntax/ast";
import { quoteAt, stringValue } from "../../../cue/syntax/strings";

export function operate(operator: string, left: Json, right: Json): Json | undefined {
  if (operator === "==") return isDeepStrictEqual(left, right);
  if (operator === "!=") return !isDeepStrictEqual(left, right);
  if (typeof left === "boolean" && typeof right === "boolean")
    return operator === "&&" ? left && right : operator === "||" ? left || right : undefined;
  if (typeof left === "string" && typeof right === "string")
    return operator === "+" ? left + right : undefined;
  if (typeof left !== "number" || typeof right !== "number") return undefined;
  const results: Record<string, Json> = {
    "+": left + right,
    "-": left - right,
    "*": left * right,
    "<": left < right,
    "<=": left <= right,
    ">": left > right,
    ">=": left >= right,
  };
  return results[operator];
}

const isNumber = (value: Json): boolean => typeof value === "number" || typeof value === "bigint";

/** The test for a predeclared type. */
export function typeTest(name: string): ((value: Json) => boolean) | undefined {
  if (/^u?int\d*$/.test(name)) return (value) => isNumber(value) && Number.isInteger(Number(value));
  if (/^(float\d*|number)$/.test(name)) return isNumber;
  if (name === "string" || name === "bytes") return (value) => typeof value === "string";
  if (name === "bool") return (value) => typeof value === "boolean";
  return name === "_" ? () => true : undefined;
}

/** Undefined for a number with a multiplier, such as `1Ki`. */
export function literalValue({ kind, text }: Literal): Json | undefined {
  if (kind === "bool" || kind === "null") return kind === "bool" ? text === "true" : null;
  const number = Number(text.replaceAll("_", ""));
  return Number.isNaN(number) ? undefined : number;
}

/** A character that no text has. */
const gap = "\uffff";

export function interpolate(text: string, node: Interpolation, values: readonly Json[]): string | undefined {
  const words = values.flatMap((value) => (typeof value === "object" ? [] : String(value)));
  if (words.length < values.length) return undefined;
  const opener = `${quoteAt(text, node.start)?.escape}(`;
  let literal = "";
  let offset = node.start;
  for (const { start, end } of node.expressions) {
    literal += text.slice(offset, text.lastIndexOf(opener, start - opener.length)) + gap;
    offset = text.indexOf(")", end) + 1;
  }
  literal += text.slice(offset, node.end);
  const pieces = stringValue(literal, { start: 0, end: literal.length }).split(gap);
  return pieces.map((piece, index) => piece + (words[index] ?? "")).join("");
}
