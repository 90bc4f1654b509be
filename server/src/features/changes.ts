import { formatPath, isObject, type Json, type JsonPath, stringifyJson, valueAt } from "../base/json";
import { writeYaml } from "../yaml/write";

/** The differences between two objects, by path: `+` added, `-` removed, `~` changed. */
export function describeChanges(
  before: Json | undefined,
  after: Json | undefined,
  path: JsonPath = [],
): string[] {
  if (after === undefined) return before === undefined ? [] : [`- ${formatPath(path)}`];
  if (before === undefined) return entry("+", path, after);
  const steps = sharedSteps(before, after);
  if (steps)
    return steps.flatMap((step) =>
      describeChanges(valueAt(before, step), valueAt(after, step), [...path, step]),
    );
  const [old, now] = [stringifyJson(before), stringifyJson(after)];
  return old === now ? [] : [`~ ${formatPath(path)}: ${old} → ${now}`];
}

function sharedSteps(before: Json, after: Json): JsonPath | undefined {
  if (isObject(before) && isObject(after))
    return [...new Set([...Object.keys(before), ...Object.keys(after)])];
  if (Array.isArray(before) && Array.isArray(after))
    return [...(before.length > after.length ? before : after).keys()];
  return undefined;
}

function entry(mark: string, path: JsonPath, value: Json): string[] {
  const lines = writeYaml(value).trimEnd().split("\n");
  const isShort = lines.length === 1 && (typeof value !== "object" || Object.keys(value ?? {}).length === 0);
  const head = `${mark} ${formatPath(path)}:`;
  return isShort ? [`${head} ${lines.join("")}`] : [head, ...lines.map((line) => `    ${line}`)];
}
