/** Holds YAML against a schema of the case format. Nothing is ignored, or a slip would let a case pass. */
import { formatPath, type Json, type JsonPath, objectAt, stringAt, valueAt } from "../../base/json";
import type { Problem } from "../../base/problem";
import type { Location } from "../../base/span";
import { nearestTo } from "../../base/spelling";
import { locateValue, nodeAt } from "../../yaml/navigate";
import type { YamlNode } from "../../yaml/node";
import { describeValue } from "../structure";
import { invalidCase } from "./model";

const typeNames: Readonly<Record<string, string>> = {
  object: "a map",
  array: "a list",
  string: "a string",
  boolean: "true or false",
};

/** Checks what stands at `path` below `root`. */
export function formProblems(root: YamlNode, path: JsonPath, schema: Json | undefined): Problem[] {
  const node = nodeAt(root, ...path);
  const type = stringAt(schema, "type");
  const expected = typeNames[type ?? ""];
  if (node === undefined || node.value === null || expected === undefined) return [];
  if (type !== (node.kind === "list" ? "array" : typeof node.value)) {
    const message = `${formatPath(path)} must be ${expected}, not ${describeValue(node.value)}.`;
    return [invalidCase(locateValue(root, path), message)];
  }
  if (node.kind === "list")
    return node.items.flatMap((_, index) => formProblems(root, [...path, index], valueAt(schema, "items")));
  if (node.kind !== "map") return [];
  const fields = objectAt(schema, "properties") ?? {};
  return node.entries.flatMap(({ key, keyLocation }) => {
    const inner = valueAt(fields, key) ?? valueAt(schema, "additionalProperties");
    if (inner !== undefined) return formProblems(root, [...path, key], inner);
    const message = `There is no field ${formatPath([...path, key])}.`;
    return [unknownKey(keyLocation, key, Object.keys(fields), message)];
  });
}

/** Ends `message` with the key that was likely meant, or else with all that there are. */
export function unknownKey(
  location: Location,
  key: string,
  known: readonly string[],
  message: string,
): Problem {
  const meant = nearestTo(key, known);
  if (meant === undefined)
    return invalidCase(
      location,
      known.length > 0 ? `${message} The choices are ${known.join(", ")}.` : message,
    );
  const text = /^[\w$][\w$.-]*$/.test(meant) ? meant : JSON.stringify(meant);
  const fixes = [{ title: `Change to ${meant}`, edits: [{ span: location.span, text }] }];
  return { ...invalidCase(location, `${message} Did you mean ${meant}?`), fixes };
}
