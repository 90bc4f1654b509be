/** Compares what a case expects with what came out. */
import { isObject, type Json, type JsonObject, type JsonPath, valueAt } from "../../base/json";

export interface Difference {
  readonly path: JsonPath;
  /** `null` if it should be absent. */
  readonly expected: Json;
  /** Absent if there is nothing at the path. */
  readonly actual?: Json;
}

/** A map matches as a subset, a list item by item, and `null` matches what is absent. */
export function differences(expected: Json, actual: Json | undefined, path: JsonPath = []): Difference[] {
  if (isObject(expected) && isObject(actual))
    return Object.entries(expected).flatMap(([key, each]) =>
      differences(each, valueAt(actual, key), [...path, key]),
    );
  if (Array.isArray(expected) && Array.isArray(actual) && expected.length === actual.length)
    return expected.flatMap((each, index) => differences(each, actual[index], [...path, index]));
  // A parent that is absent has no children.
  if (actual === undefined && expectsOnlyAbsence(expected)) return [];
  return expected === actual ? [] : [{ path, expected, actual }];
}

export function expectsOnlyAbsence(expected: Json): boolean {
  const children = isObject(expected) ? Object.values(expected) : [];
  return expected === null || (children.length > 0 && children.every(expectsOnlyAbsence));
}

/** As much of `actual` as `expected` asks about. It matches `actual`, and is `expected` itself if that does. */
export function inShapeOf(expected: Json, actual: Json | undefined): Json {
  if (differences(expected, actual).length === 0) return expected;
  if (isObject(expected) && isObject(actual))
    return Object.fromEntries(
      Object.entries(expected).map(([key, each]) => [key, inShapeOf(each, valueAt(actual, key))]),
    );
  if (!Array.isArray(expected) || !Array.isArray(actual)) return actual ?? null;
  if (expected.length === actual.length) return expected.map((each, index) => inShapeOf(each, actual[index]));
  // An item that is still there keeps its form, wherever it has moved, and so does one that has changed in its place.
  const isFor = (item: Json, each: Json): boolean => differences(each, item).length === 0;
  return actual.map((item, index) => {
    const old = expected[index];
    const hasChanged = isObject(old) && hasKeysOf(item, old) && !actual.some((other) => isFor(other, old));
    return expected.find((each) => isFor(item, each)) ?? (hasChanged ? inShapeOf(old, item) : item);
  });
}

function hasKeysOf(item: Json, expected: JsonObject): boolean {
  return Object.entries(expected).every(([key, each]) => each === null || valueAt(item, key) !== undefined);
}
