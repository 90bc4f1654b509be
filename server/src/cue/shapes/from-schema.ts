import { isObject, type Json, objectAt, stringAt, stringifyJson, stringsAt, valueAt } from "../../base/json";
import type { Declaration, Kind, Shape } from "./shape";

const kinds = new Map<string | undefined, Kind>([
  ["boolean", "bool"],
  ["integer", "int"],
  ["number", "number"],
  ["string", "string"],
  ["array", "list"],
  ["object", "struct"],
]);

/** The types, defaults, descriptions and required properties of an OpenAPI schema. */
export function shapeOfSchema(schema: Json | undefined): Shape {
  const required = stringsAt(schema, "required");
  const properties = Object.entries(objectAt(schema, "properties") ?? {});
  const items = valueAt(schema, "items");
  const fallback = valueAt(schema, "default");
  return [
    {
      kind: kinds.get(stringAt(schema, "type")) ?? "any",
      default: fallback === undefined ? undefined : stringifyJson(fallback),
      fields: new Map(properties.map(([name, each]) => [name, [declaration(each, required.includes(name))]])),
      elements: isObject(items) ? [() => shapeOfSchema(items)] : undefined,
    },
  ];
}

function declaration(schema: Json, required: boolean): Declaration {
  const doc = stringAt(schema, "description")?.split("\n") ?? [];
  return { value: () => shapeOfSchema(schema), optional: !required, doc, conditions: [] };
}
