import { isObject, type Json, type JsonObject, objectAt } from "../../base/json";
import type { Cue, Value } from "../../cue/engine/engine";

export type Generated = { schema: JsonObject; refusal?: undefined } | { schema?: undefined; refusal: string };

/** Asks CUE's own generator. Its time doubles with each level of nesting, and a recursive value crashes it. */
export async function generate(cue: Cue, value: Value): Promise<Generated> {
  const { json, errors } = await cue("openApi", { value });
  // KubeVela reads the document back with doubles for all numbers.
  const schema =
    json === undefined ? undefined : objectAt(JSON.parse(json) as Json, "components", "schemas", "parameter");
  if (schema === undefined) return { refusal: errors[0]?.message ?? "it gave nothing" };
  return hasFixedList(schema) ? { refusal: "a list has fixed elements" } : { schema: reloaded(schema) };
}

const zeroes: JsonObject = {
  default: null,
  description: "",
  pattern: "",
  minLength: 0,
  minItems: 0,
  minProperties: 0,
};

/** What is left of a schema once KubeVela's OpenAPI library has read and written it. */
function reloaded(schema: JsonObject): JsonObject {
  for (const [keyword, zero] of Object.entries(zeroes)) if (schema[keyword] === zero) delete schema[keyword];
  subschemas(schema).forEach(reloaded);
  return schema;
}

/** That library refuses the list of schemas which the generator writes for fixed elements. */
function hasFixedList(schema: JsonObject): boolean {
  return Array.isArray(schema.items) || subschemas(schema).some(hasFixedList);
}

function subschemas(schema: JsonObject): JsonObject[] {
  const { items, additionalProperties, not, oneOf, anyOf, allOf } = schema;
  const properties = Object.values(objectAt(schema, "properties") ?? {});
  return [items, additionalProperties, not, oneOf, anyOf, allOf, properties].flat().filter(isObject);
}
