/** An object against the schema of its kind. */
import { matchesGoPattern } from "../../base/go-pattern";
import {
  isObject,
  type Json,
  type JsonObject,
  type JsonPath,
  listAt,
  objectAt,
  stringAt,
  stringifyJson,
  stringsAt,
  valueAt,
} from "../../base/json";
import { nearestTo } from "../../base/spelling";
import { clipped } from "../../base/text";
import { absent, invalid, type Refusal } from "./refusal";

const typeNames: Readonly<Record<string, string>> = {
  string: "a string",
  integer: "an integer",
  number: "a number",
  boolean: "true or false",
  array: "a list",
  object: "a map",
};

const largestInt32 = 2 ** 31 - 1;

const quantity = /^\s*[-+]?(\d+\.?\d*|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?\d+)?\s*$/;

export class StructureCheck {
  /** `isBuiltIn` says that Go decodes the object, where an absent field is a zero value and mostly fine. */
  constructor(
    private readonly types: Readonly<Record<string, JsonObject>>,
    private readonly isBuiltIn: boolean,
  ) {}

  *check(value: Json, schema: JsonObject, path: JsonPath): Generator<Refusal> {
    const reference = stringAt(schema, "$ref");
    if (value === null) return;
    if (reference?.endsWith("/Quantity")) {
      if (typeof value === "object" || !quantity.test(String(value)))
        yield invalid(path, `must be a quantity such as 500m or 1Gi, not ${shown(value)}`);
    } else if (reference !== undefined) {
      yield* this.check(value, this.types[reference] ?? {}, path);
    } else {
      const types = schema["x-kubernetes-int-or-string"]
        ? ["integer", "string"]
        : [stringAt(schema, "type") ?? []].flat();
      if (types.length > 0 && !types.some((type) => isOfType(value, type)))
        yield invalid(
          path,
          `must be ${types.map((type) => typeNames[type]).join(" or ")}, not ${shown(value)}`,
        );
      else if (Array.isArray(value))
        for (const [index, item] of value.entries())
          yield* this.check(item, objectAt(schema, "items") ?? {}, [...path, index]);
      else if (isObject(value)) yield* this.checkFields(value, schema, path);
      else yield* this.checkScalar(value, schema, path);
    }
  }

  private *checkFields(object: JsonObject, schema: JsonObject, path: JsonPath): Generator<Refusal> {
    const fields = objectAt(schema, "properties") ?? {};
    const keepsAll =
      schema.type === undefined ||
      schema.additionalProperties === true ||
      schema["x-kubernetes-preserve-unknown-fields"] ||
      schema["x-kubernetes-embedded-resource"];
    const meantNames: (string | undefined)[] = [];
    for (const [key, value] of Object.entries(object)) {
      const inner = objectAt(fields, key) ?? objectAt(schema, "additionalProperties");
      if (inner) yield* this.check(value, inner, [...path, key]);
      else if (!keepsAll && value !== null) {
        const meant = nearestTo(
          key,
          Object.keys(fields).filter((name) => !Object.hasOwn(object, name)),
        );
        meantNames.push(meant);
        yield { type: "unknown", path: [...path, key], reason: "is no field of it", meant };
      }
    }
    if (this.isBuiltIn) return;
    for (const name of stringsAt(schema, "required")) {
      const isGiven = (valueAt(object, name) ?? valueAt(fields, name, "default") ?? null) !== null;
      if (!isGiven && !meantNames.includes(name)) yield absent([...path, name]);
    }
  }

  private *checkScalar(value: Json, schema: JsonObject, path: JsonPath): Generator<Refusal> {
    const choices = listAt(schema, "enum");
    if (choices.length > 0 && !choices.includes(value) && !(this.isBuiltIn && value === "")) {
      const listed = choices
        .filter((each) => each !== "")
        .map(shown)
        .join(", ");
      yield {
        ...invalid(path, `must be one of ${listed}, not ${shown(value)}`),
        meant: nearestTo(shown(value).replaceAll('"', ""), stringsAt(schema, "enum")),
      };
    }
    // Whether a CRD's format is heeded depends on the cluster's version.
    const isInt32 = this.isBuiltIn && (schema.format === "int32" || schema["x-kubernetes-int-or-string"]);
    const isNumber = typeof value === "number" || typeof value === "bigint";
    if (isInt32 && isNumber && (value > largestInt32 || value < -largestInt32 - 1))
      yield invalid(path, `must be a 32-bit integer, not ${shown(value)}`);
    const { minimum, maximum, exclusiveMinimum, exclusiveMaximum, pattern } = schema;
    if (
      typeof value === "number" &&
      typeof minimum === "number" &&
      (exclusiveMinimum ? value <= minimum : value < minimum)
    )
      yield invalid(path, `must be ${exclusiveMinimum ? "above" : "at least"} ${minimum}, not ${value}`);
    if (
      typeof value === "number" &&
      typeof maximum === "number" &&
      (exclusiveMaximum ? value >= maximum : value > maximum)
    )
      yield invalid(path, `must be ${exclusiveMaximum ? "below" : "at most"} ${maximum}, not ${value}`);
    // The API server would not have taken a CRD whose pattern is not valid.
    if (
      typeof value === "string" &&
      typeof pattern === "string" &&
      matchesGoPattern(pattern, value) === false
    )
      yield invalid(path, `must match ${pattern}, which ${shown(value)} does not`);
  }
}

function isOfType(value: Json, type: string): boolean {
  if (type === "array") return Array.isArray(value);
  if (type === "object") return isObject(value);
  if (typeof value === "bigint") return type === "integer" || type === "number";
  return type === "integer" ? Number.isInteger(value) : typeof value === type;
}

export function shown(value: Json): string {
  if (typeof value === "object" && value !== null) return Array.isArray(value) ? "a list" : "a map";
  return clipped(stringifyJson(value), 70);
}
