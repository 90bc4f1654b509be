import { matchesGoPattern } from "../../base/go-pattern";
import { isObject, type Json, parseJson } from "../../base/json";
import type { CueError } from "../../cue/engine/engine";
import { breachIn, clashOf, mismatchedTypesIn } from "../../cue/engine/messages";
import { anyOf } from "../../cue/engine/wording";
import { goJson } from "../context";
import { operate } from "../provenance/trace/operations";
import { typeNouns } from "./type-nouns";

/**
 * What CUE's errors say that a value should have been, as words to follow "must": `be a string`,
 * `be "a" or "b"`, `satisfy >=1`. There are none if an error is of a form that we do not know.
 */
export function expectation(errors: readonly CueError[], found: Json): string | undefined {
  const values = new Set<string>();
  const bounds = new Set<string>();
  for (const { message } of errors) {
    const bound = breachIn(message)?.bound;
    const value = expectedType(message, found) ?? expectedValue(message, found);
    if (bound !== undefined) bounds.add(bound);
    else if (value !== undefined) values.add(value);
    else return undefined;
  }
  // A default such as the 1 of `*1 | <=10` says nothing new beside its bound.
  for (const value of values) if ([...bounds].some((bound) => satisfies(value, bound))) values.delete(value);
  const phrases = [values.size > 0 && `be ${anyOf(values)}`, bounds.size > 0 && `satisfy ${anyOf(bounds)}`];
  return phrases.filter(Boolean).join(" or ");
}

/** Both are as CUE writes them. False where that is not plain to tell. */
function satisfies(literal: string, bound: string): boolean {
  const [, operator = "", operand = ""] = /^([<>=!~]+)(.*)$/s.exec(bound) ?? [];
  try {
    const [value, limit] = [parseJson(literal), parseJson(operand)];
    if (!operator.endsWith("~")) return operate(operator, value, limit) === true;
    if (typeof value !== "string" || typeof limit !== "string") return false;
    return matchesGoPattern(limit, value) === (operator === "=~");
  } catch {
    // A type's name or a call is no JSON.
    return false;
  }
}

function expectedType(message: string, found: Json): string | undefined {
  const [first, second] = mismatchedTypesIn(message) ?? [];
  const type = first === typeOf(found) ? second : first;
  return (
    type && anyOf(new Set(type.split(/[(|)]/).flatMap((name) => (name ? [typeNouns[name] ?? name] : []))))
  );
}

function expectedValue(message: string, found: Json): string | undefined {
  const [first, second] = clashOf(message)?.sides ?? [];
  const text = goJson(found);
  return first === text ? second : second === text ? first : undefined;
}

function typeOf(value: Json): string {
  if (value === null) return "null";
  if (Array.isArray(value)) return "list";
  if (isObject(value)) return "struct";
  if (typeof value === "string") return "string";
  if (typeof value === "boolean") return "bool";
  return /^-?\d+$/.test(goJson(value)) ? "int" : "float";
}
