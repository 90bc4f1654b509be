/** What comes of an object of a built-in kind because the API server holds it in Go's types. */
import { isObject, type Json, type JsonObject, stringAt, stringsAt } from "../base/json";
import type { ObjectSchema } from "./object-schema";

const zeroValues: Readonly<Record<string, Json>> = { integer: 0, boolean: false, string: "" };

/** Go writes a required field even while nothing has set it. */
export function requiredFields(schema: ObjectSchema): JsonObject {
  return Object.fromEntries(
    stringsAt(schema.json, "required").flatMap((name) => {
      const zero = zeroValues[stringAt(schema.field(name)?.json, "type") ?? ""];
      return zero === undefined ? [] : [[name, zero]];
    }),
  );
}

export function withQuantitiesAsText(object: JsonObject, schema: ObjectSchema): JsonObject {
  return Object.fromEntries(
    Object.entries(object).map(([name, value]) => [name, encoded(value, schema.field(name))]),
  );
}

function encoded(value: Json, schema: ObjectSchema | undefined): Json {
  if (schema === undefined) return value;
  if (Array.isArray(value)) return value.map((item) => encoded(item, schema.items));
  if (isObject(value)) return withQuantitiesAsText(value, schema);
  const isNumber = typeof value === "number" || typeof value === "bigint";
  return isNumber && schema.isQuantity ? quantityText(Number(value)) : value;
}

/** With the largest suffix that leaves a whole number: 0.5 is `500m`, and 2000 is `2k`. */
function quantityText(amount: number): string {
  if (amount === 0) return "0";
  const suffixes = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"];
  const texts = suffixes.flatMap((suffix, index) => {
    const digits = Number((amount / 1000 ** (index - 3)).toPrecision(15));
    return Number.isInteger(digits) ? [`${digits}${suffix}`] : [];
  });
  return texts.at(-1) ?? String(amount);
}
