import { isObject, type JsonObject, parseJson } from "../base/json";

/** Nothing, unless the text is a JSON object. A parser's message would quote it, and it may hold a secret. */
export function objectIn(json: string): JsonObject | undefined {
  try {
    const value = parseJson(json);
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}
