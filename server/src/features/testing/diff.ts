/** The two sides of a failure's diff. */
import { isDeepStrictEqual } from "node:util";
import { isObject, type Json, type JsonObject, valueAt } from "../../base/json";
import type { TestMessage } from "../../protocol";
import { writeYaml } from "../../yaml/write";

/** The smallest field that holds every difference, because an editor shows only the start of each side inline. */
export function diffOf(expected: JsonObject, actual: JsonObject): TestMessage["diff"] {
  const [before, after] = narrowed(expected, actual) ?? [expected, actual];
  const options = { indentLists: true };
  return { expected: writeYaml(before, options), actual: writeYaml(after, options) };
}

function narrowed(a: Json | undefined, b: Json | undefined): [Json, Json] | undefined {
  const [step, ...others] = stepsOf(a, b).filter(
    (each) => !isDeepStrictEqual(valueAt(a, each), valueAt(b, each)),
  );
  if (step === undefined || others.length > 0) return undefined;
  const [left = null, right = null] = [valueAt(a, step), valueAt(b, step)];
  const inner = narrowed(left, right);
  return inner ?? (typeof step === "string" ? [{ [step]: left }, { [step]: right }] : undefined);
}

function stepsOf(a: Json | undefined, b: Json | undefined): (string | number)[] {
  if (isObject(a) && isObject(b)) return Object.keys({ ...a, ...b });
  return Array.isArray(a) && Array.isArray(b) && a.length === b.length ? [...a.keys()] : [];
}
