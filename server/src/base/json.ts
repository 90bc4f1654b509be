import * as lossless from "lossless-json";

/** JSON data. An integer that a double cannot hold is a `bigint`, since Kubernetes keeps 64 bits. */
export type Json = null | boolean | number | bigint | string | Json[] | JsonObject;

export interface JsonObject {
  [key: string]: Json;
}

export type JsonPath = readonly (string | number)[];

export function isObject(value: Json | undefined): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function valueAt(value: Json | undefined, ...path: JsonPath): Json | undefined {
  for (const step of path) {
    if (typeof step === "number") value = Array.isArray(value) ? value[step] : undefined;
    else value = isObject(value) && Object.hasOwn(value, step) ? value[step] : undefined;
  }
  return value;
}

export function stringAt(value: Json | undefined, ...path: JsonPath): string | undefined {
  const found = valueAt(value, ...path);
  return typeof found === "string" ? found : undefined;
}

export function objectAt(value: Json | undefined, ...path: JsonPath): JsonObject | undefined {
  const found = valueAt(value, ...path);
  return isObject(found) ? found : undefined;
}

/** The list at `path`, or an empty one. */
export function listAt(value: Json | undefined, ...path: JsonPath): Json[] {
  const found = valueAt(value, ...path);
  return Array.isArray(found) ? found : [];
}

/** The strings in the list at `path`. */
export function stringsAt(value: Json | undefined, ...path: JsonPath): string[] {
  return listAt(value, ...path).filter((item) => typeof item === "string");
}

/** A copy of `root` with `value` at `path`. What is missing on the way is created. */
export function withValueAt(root: Json | undefined, path: JsonPath, value: Json): Json {
  const [step, ...rest] = path;
  if (step === undefined) return value;
  const child = withValueAt(valueAt(root, step), rest, value);
  if (typeof step === "string") return { ...(isObject(root) ? root : {}), [step]: child };
  const items = listAt(root);
  const length = Math.max(items.length, step + 1);
  return Array.from({ length }, (_, index) => (index === step ? child : (items[index] ?? null)));
}

/** As a JSON merge patch: maps merge, `null` removes, and anything else replaces. */
export function mergedOver(base: Json | undefined, patch: JsonObject): JsonObject {
  const merged = new Map(Object.entries(isObject(base) ? base : {}));
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) merged.delete(key);
    else merged.set(key, isObject(value) ? mergedOver(merged.get(key), value) : value);
  }
  return Object.fromEntries(merged);
}

/** `a.b[0]["c.d"]`, as people write a path. */
export function formatPath(path: JsonPath): string {
  const steps = path.map((step) =>
    typeof step === "string" && /^[\w$#-]+$/.test(step) ? `.${step}` : `[${JSON.stringify(step)}]`,
  );
  return steps.join("").replace(/^\./, "");
}

export function parseJson(text: string): Json {
  if (!/\d{16}/.test(text)) return JSON.parse(text) as Json;
  return lossless.parse(text, null, (digits) =>
    isInt64(digits) && !Number.isSafeInteger(Number(digits)) ? BigInt(digits) : Number(digits),
  ) as Json;
}

export function isInt64(digits: string): boolean {
  return lossless.isInteger(digits) && BigInt.asIntN(64, BigInt(digits)) === BigInt(digits);
}

/** Like `JSON.stringify`, but able to write a `bigint`. */
export function stringifyJson(value: unknown, indent?: number): string {
  try {
    return JSON.stringify(value ?? null, undefined, indent);
  } catch {
    // It has met one. The library is much slower.
    return lossless.stringify(value, undefined, indent) ?? "null";
  }
}

/** Go's order of strings: by UTF-8 bytes. */
export function compareBytes(a: string, b: string): number {
  return Buffer.compare(Buffer.from(a), Buffer.from(b));
}

export function sortedEntries<T>(object: Readonly<Record<string, T>>): [string, T][] {
  return Object.entries(object).sort(([a], [b]) => compareBytes(a, b));
}

export function startsWith(path: JsonPath, prefix: JsonPath): boolean {
  return prefix.every((step, index) => path[index] === step);
}

/** The part of a value that lies on the way to one of the paths, or below it. */
export function along(paths: readonly JsonPath[], value: JsonObject): JsonObject {
  if (paths.some((path) => path.length === 0)) return value;
  const fields = Object.entries(value).flatMap(([key, each]) => {
    const below = paths.filter(([first]) => first === key).map((path) => path.slice(1));
    return below.length > 0 ? [[key, isObject(each) ? along(below, each) : each] as const] : [];
  });
  return Object.fromEntries(fields);
}

/** Takes out the fields at these paths. An item of a list stays, so that the others keep their places. */
export function without(object: JsonObject, paths: readonly JsonPath[]): JsonObject {
  const strip = (value: Json, within: readonly JsonPath[]): Json => {
    const below = (key: string | number): JsonPath[] =>
      within.flatMap(([first, ...rest]) => (first === key ? [rest] : []));
    if (Array.isArray(value)) return value.map((item, index) => strip(item, below(index)));
    if (!isObject(value)) return value;
    const kept = Object.entries(value).filter(([key]) => below(key).every((rest) => rest.length > 0));
    return Object.fromEntries(kept.map(([key, field]) => [key, strip(field, below(key))]));
  };
  return paths.length > 0 ? (strip(object, paths) as JsonObject) : object;
}
