/** Checks data against the Go types that KubeVela decodes it into. */
import { formatPath, isObject, type Json, type JsonPath, stringifyJson } from "../base/json";
import { clipped } from "../base/text";

export type Structure =
  | "string"
  | "boolean"
  | "integer"
  | "any"
  | { readonly list: Structure }
  | { readonly map: Structure }
  /** A closed one refuses fields that it does not list. */
  | { readonly fields: Readonly<Record<string, Structure>>; readonly closed?: boolean };

export interface Mismatch {
  readonly path: JsonPath;
  readonly unknownField: boolean;
  readonly message: string;
}

export function closed(fields: Readonly<Record<string, Structure>>): Structure {
  return { fields, closed: true };
}

export function mismatches(value: Json | undefined, structure: Structure, path: JsonPath = []): Mismatch[] {
  // Go decodes null into anything.
  if (value === undefined || value === null || structure === "any") return [];
  const wrong = (expected: string): Mismatch[] => [
    {
      path,
      unknownField: false,
      message: `${formatPath(path)} must be ${expected}, not ${describeValue(value)}.`,
    },
  ];
  if (structure === "string") return typeof value === "string" ? [] : wrong("a string");
  if (structure === "boolean") return typeof value === "boolean" ? [] : wrong("true or false");
  if (structure === "integer") return Number.isInteger(value) ? [] : wrong("an integer");
  if ("list" in structure) {
    if (!Array.isArray(value)) return wrong("a list");
    return value.flatMap((item, index) => mismatches(item, structure.list, [...path, index]));
  }
  if (!isObject(value)) return wrong("a map");
  return Object.entries(value).flatMap(([key, field]) => {
    const inner = "map" in structure ? structure.map : fieldStructure(structure.fields, key);
    if (inner !== undefined) return mismatches(field, inner, [...path, key]);
    if (!("fields" in structure && structure.closed)) return [];
    const known = Object.keys(structure.fields).join(", ");
    const message = `${formatPath(path)} has no field ${JSON.stringify(key)}. It takes ${known}.`;
    return [{ path: [...path, key], unknownField: true, message }];
  });
}

/** Go matches field names in any case. */
function fieldStructure(fields: Readonly<Record<string, Structure>>, key: string): Structure | undefined {
  return Object.entries(fields).find(([name]) => name.toLowerCase() === key.toLowerCase())?.[1];
}

export function describeValue(value: Json): string {
  if (Array.isArray(value)) return "a list";
  if (isObject(value)) return "a map";
  if (value === null) return "null";
  const text = stringifyJson(value);
  const type = typeof value === "bigint" ? "number" : typeof value;
  return `the ${type} ${clipped(text, 60)}`;
}
