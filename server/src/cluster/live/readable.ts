import { isObject, type Json, type JsonObject } from "../../base/json";

/**
 * The part of a value that CUE code can read through the field `name`, or more. Most changes to an object lie
 * outside it, and many objects are alike in it, so one evaluation serves them all.
 */
export function readableBy(code: string, name: "context" | "parameter", value: JsonObject): JsonObject {
  // Where a chain of plain selectors ends, for whatever reason, all below it is kept.
  const chains = code.matchAll(new RegExp(`\\b${name}\\b((?:\\.[\\p{L}\\p{N}_$#]+)*)`, "gu"));
  const paths = [...chains].map(([, selectors = ""]) => selectors.split(".").slice(1));
  return along(paths, value) as JsonObject;
}

function along(paths: readonly string[][], value: Json): Json {
  if (!isObject(value) || paths.some((path) => path.length === 0)) return value;
  const fields = Object.entries(value).flatMap(([key, each]) => {
    const below = paths.filter(([first]) => first === key).map((path) => path.slice(1));
    return below.length > 0 ? [[key, along(below, each)] as const] : [];
  });
  return Object.fromEntries(fields);
}
