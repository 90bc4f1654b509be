/** Builds the JSON Schemas of what the controller decodes itself. */
import { type Json, type JsonObject, objectAt, stringAt, valueAt } from "../../base/json";
import type { Structure } from "../structure";

export type Fields = Record<string, JsonObject>;

export function text(description: string, ...choices: string[]): JsonObject {
  return { type: "string", description, ...(choices.length > 0 && { enum: choices }) };
}

export function flag(description: string): JsonObject {
  return { type: "boolean", description };
}

export function map(description: string, properties: Fields = {}, ...required: string[]): JsonObject {
  return { type: "object", description, properties, ...(required.length > 0 && { required }) };
}

export function list(description: string, items: JsonObject = { type: "string" }): JsonObject {
  return { type: "array", description, items };
}

/** The types alone. Go's decoding minds neither choices nor absent fields. */
export function structureOf(schema: Json | undefined): Structure {
  const type = stringAt(schema, "type");
  if (type === "string" || type === "boolean" || type === "integer") return type;
  if (type === "array") return { list: structureOf(valueAt(schema, "items")) };
  if (type !== "object") return "any";
  const values = objectAt(schema, "additionalProperties");
  if (values) return { map: structureOf(values) };
  const fields = Object.entries(objectAt(schema, "properties") ?? {});
  return { fields: Object.fromEntries(fields.map(([name, field]) => [name, structureOf(field)])) };
}
