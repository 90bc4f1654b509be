import { isObject, type Json, type JsonObject, objectAt } from "../../base/json";
import type { Constraint } from "../../cue/engine/engine";

const types: Readonly<Record<string, string>> = {
  string: "string",
  bytes: "string",
  int: "integer",
  float: "number",
  number: "number",
  bool: "boolean",
  struct: "object",
  list: "array",
};

const validators: Readonly<Record<string, string>> = {
  "strings.MinRunes": "minLength",
  "strings.MaxRunes": "maxLength",
  "list.MinItems": "minItems",
  "list.MaxItems": "maxItems",
  "struct.MinFields": "minProperties",
  "struct.MaxFields": "maxProperties",
  "math.MultipleOf": "multipleOf",
};

export function typeKeyword({ kind, fields }: Constraint): JsonObject {
  const type = fields === undefined ? types[kind.replace(/^\(null\|(\w+)\)$/, "$1")] : "object";
  return type === undefined ? {} : { type };
}

export function defaultKeyword({ default: value = null }: Constraint): JsonObject {
  return value === null || (Array.isArray(value) && value.length === 0) ? {} : { default: asStored(value) };
}

export function enumKeyword(constants: readonly Constraint[]): JsonObject {
  return { enum: [...new Set(constants.map(({ constant = null }) => asStored(constant)))] };
}

/** The keywords for one bound, pattern or validator; none if OpenAPI has none. */
export function boundKeywords({ operator, operands, callee = "" }: Constraint): JsonObject {
  if (callee.startsWith("list.UniqueItems")) return { uniqueItems: true };
  const limit = asStored(operands?.[0]?.constant ?? null);
  if (typeof limit === "string" && operator === "=~") return { pattern: limit };
  if (typeof limit === "string" && operator === "!~") return { not: { pattern: limit } };
  if (operator === "!=" && limit !== null)
    return limit === "" ? { minLength: 1 } : { not: { enum: [limit] } };
  if (typeof limit !== "number") return {};
  if (operator === ">=") return { minimum: limit };
  if (operator === "<=") return { maximum: limit };
  if (operator === ">") return { minimum: limit, exclusiveMinimum: true };
  if (operator === "<") return { maximum: limit, exclusiveMaximum: true };
  const keyword = validators[callee];
  return keyword === undefined ? {} : { [keyword]: limit };
}

/** In the generator's style: the properties of all alternatives are merged, and the rest goes under `oneOf`. */
export function eitherOf(schemas: readonly JsonObject[]): JsonObject {
  const alternatives = [...new Map(schemas.map((each) => [JSON.stringify(each), each])).values()];
  if (alternatives.length <= 1) return alternatives[0] ?? {};
  if (!alternatives.every(({ type }) => type === "object")) return { oneOf: alternatives };
  const oneOf = alternatives.map(({ required }): JsonObject => (required === undefined ? {} : { required }));
  return { ...withPropertiesOf({ type: "object" }, alternatives), oneOf };
}

/** Adds the properties of other schemas. A property that several restrict to some values allows them all. */
export function withPropertiesOf(schema: JsonObject, others: readonly JsonObject[]): JsonObject {
  const merged = new Map<string, JsonObject>();
  for (const [name, property] of [schema, ...others].flatMap((each) =>
    Object.entries(objectAt(each, "properties") ?? {}),
  )) {
    if (!isObject(property)) continue;
    const { enum: allowed, ...first } = merged.get(name) ?? property;
    const both = Array.isArray(allowed) && Array.isArray(property.enum);
    merged.set(name, both ? { ...first, enum: [...new Set([allowed, property.enum ?? []].flat())] } : first);
  }
  return merged.size === 0 ? schema : { ...schema, properties: Object.fromEntries(merged) };
}

/** KubeVela keeps a schema's numbers as doubles. */
function asStored(value: Json): Json {
  return typeof value === "bigint" ? Number(value) : value;
}
