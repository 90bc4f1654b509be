/** The fields that a real object may have although `inState` gives it none, because it does not model them. */
import {
  isObject,
  type Json,
  type JsonObject,
  type JsonPath,
  listAt,
  startsWith,
  stringAt,
} from "../base/json";
import type { Kinds } from "./kinds";
import { lifeOf, time } from "./lives";
import { ObjectSchema } from "./object-schema";
import { hasKnownStates, inState, type State, states } from "./states";

/** What some code may read. Filling in only that keeps the objects small. */
export interface Wanted {
  readonly names: readonly string[];
  /** The number of items that a list in the status needs. */
  readonly length: number;
}

/** All that is known of a kind without a schema. */
const anyKind: JsonObject = { properties: { metadata: { $ref: "meta/v1/ObjectMeta" } } };

/** `inState`, with a made-up value for each such field that is wanted. What it still lacks is absent for certain. */
export function withUnmodelled(applied: JsonObject, state: State, kinds: Kinds, wanted: Wanted): JsonObject {
  const modelled = modelledPaths(applied, kinds);
  const settled = lifeOf(applied)?.settled;

  function mayBeAdded(path: JsonPath, outer: ObjectSchema, { json }: ObjectSchema): boolean {
    if (path[0] === "status" && state === "created") return false;
    if (modelled.has(keyOf(path))) return false;
    const isSettled =
      settled && startsWith(path, settled) && !path.includes("metadata") && !path.includes("status");
    const isKey = outer.json.properties === undefined;
    return !isSettled || !(isKey || json.type === "object" || json.type === "array");
  }

  /** `adding` has the types of the new fields around this one, so that a recursive type comes to an end. */
  function filled(value: Json, schema: ObjectSchema, path: JsonPath, adding: readonly string[]): Json {
    if (isObject(value)) return filledFields(value, schema, path, adding);
    const { items } = schema;
    if (!Array.isArray(value) || items === undefined) return value;
    const isOpen = adding.length > 0 || path[0] === "status";
    const length = Math.max(value.length, isOpen ? wanted.length : 0);
    return Array.from({ length }, (_, index) =>
      index < value.length ? filled(value[index] ?? null, items, path, adding) : added(items, path, adding),
    );
  }

  function added(schema: ObjectSchema, path: JsonPath, adding: readonly string[]): Json {
    const value = madeUp(schema);
    const isRepeated = schema.name !== undefined && adding.includes(schema.name);
    return isRepeated ? value : filled(value, schema, path, [...adding, schema.name ?? ""]);
  }

  function filledFields(
    object: JsonObject,
    schema: ObjectSchema,
    path: JsonPath,
    adding: readonly string[],
  ): JsonObject {
    const fields = new Map(Object.entries(object));
    for (const name of wanted.names) {
      const [value, field] = [fields.get(name) ?? null, schema.field(name)];
      if (field === undefined) continue;
      if (value !== null) fields.set(name, filled(value, field, [...path, name], adding));
      else if (mayBeAdded([...path, name], schema, field))
        fields.set(name, added(field, [...path, name], adding));
    }
    return Object.fromEntries(fields);
  }

  const schema = ObjectSchema.of(applied, kinds) ?? new ObjectSchema(anyKind, kinds.types);
  return filledFields(inState(applied, state, kinds), schema, [], []);
}

/** The fields that the kind gets in some state. Where `inState` leaves one of them out, it means to. */
function modelledPaths(object: JsonObject, kinds: Kinds): Set<string> {
  const paths = new Set([keyOf(["metadata", "generation"])]);
  const collect = (value: Json, path: JsonPath): void => {
    paths.add(keyOf(path));
    if (Array.isArray(value)) for (const item of value) collect(item, path);
    else if (isObject(value))
      for (const [name, field] of Object.entries(value)) collect(field, [...path, name]);
  };
  const { apiVersion = "", kind = "" } = object;
  const rich = { apiVersion, kind, spec: lifeOf(object)?.richSpec ?? {} };
  if (hasKnownStates(object, kinds)) for (const state of states) collect(inState(rich, state, kinds), []);
  // Anyone may annotate an object, and Go writes an empty `spec`.
  for (const path of [["metadata", "annotations"], ["spec"]]) paths.delete(keyOf(path));
  return paths;
}

/** The items of a list have the list's own path. */
function keyOf(path: JsonPath): string {
  return JSON.stringify(path);
}

function madeUp({ name, json }: ObjectSchema): Json {
  if (name?.endsWith("Time") || json.format === "date-time") return time;
  const byType: JsonObject = { object: {}, array: [], boolean: true, integer: 1, number: 1 };
  return listAt(json, "enum")[0] ?? byType[stringAt(json, "type") ?? ""] ?? "1";
}
