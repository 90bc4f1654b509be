import {
  formatPath,
  isObject,
  type Json,
  type JsonObject,
  type JsonPath,
  sortedEntries,
} from "../../base/json";

/** A Go struct, by the JSON names of its fields. */
export type Struct = Readonly<Record<string, Field>>;

export interface Field {
  readonly type: "string" | "boolean" | "raw" | Struct;
  /** A pointer is left out when nil, and kept when it points to an empty value. */
  readonly pointer?: true;
  /** It lacks `omitempty`. */
  readonly always?: true;
}

export class WrongType extends Error {
  constructor(
    readonly path: JsonPath,
    expected: string,
  ) {
    super(`\`${formatPath(path)}\` must be ${expected}.`);
  }
}

/** What Go's `encoding/json` writes after reading `input` into a struct. Throws `WrongType`. */
export function throughStruct(struct: Struct, input: JsonObject): JsonObject {
  return encode(struct, decode(struct, input, {}, []));
}

/** Keys match in any case, so several may fill one field. They come sorted, as Go wrote them. */
function decode(struct: Struct, input: JsonObject, into: JsonObject, path: JsonPath): JsonObject {
  for (const [key, value] of sortedEntries(input)) {
    const [name, field] =
      Object.entries(struct).find(([each]) => each.toLowerCase() === key.toLowerCase()) ?? [];
    if (name === undefined || field === undefined) continue;
    if (value !== null) into[name] = decodeValue(field, value, into[name], [...path, key]);
    else if (field.pointer) delete into[name];
  }
  return into;
}

function decodeValue({ type }: Field, value: Json, earlier: Json | undefined, path: JsonPath): Json {
  if (typeof type === "object") {
    if (!isObject(value)) throw new WrongType(path, "a map");
    return decode(type, value, isObject(earlier) ? earlier : {}, path);
  }
  if (type === "raw" || typeof value === type) return value;
  throw new WrongType(path, type === "string" ? "a string" : "true or false");
}

function encode(struct: Struct, decoded: JsonObject): JsonObject {
  const output: JsonObject = {};
  for (const [name, { type, pointer, always }] of Object.entries(struct)) {
    const value = decoded[name];
    if (pointer && value === undefined) continue;
    // `omitempty` has no effect on a struct.
    if (typeof type === "object") output[name] = encode(type, isObject(value) ? value : {});
    else if (value || pointer || always) output[name] = value ?? "";
  }
  return output;
}
