import {
  isObject,
  type Json,
  type JsonObject,
  listAt,
  objectAt,
  stringAt,
  stringifyJson,
  stringsAt,
  valueAt,
} from "../../base/json";
import { type Declaration, type Kind, lazily, type Shape, unknown, type Variant } from "./shape";
import { usualKeys } from "./usual-keys";

const kinds = new Map<string | undefined, Kind>([
  ["boolean", "bool"],
  ["integer", "int"],
  ["number", "number"],
  ["string", "string"],
  ["array", "list"],
  ["object", "struct"],
]);

/** Where a schema stands in the Kubernetes API. */
export interface ApiPlace {
  /** `PodSpec`, or in a custom kind, whose types have no names, `Certificate.spec`. */
  readonly name: string;
  /** What a `$ref` can name. */
  readonly types: Readonly<Record<string, JsonObject>>;
}

const namedShapes = new WeakMap<JsonObject, Shape>();

const anyField: Declaration = { value: () => unknown, optional: true, doc: [], conditions: [] };

/** The types, enums, defaults, descriptions and required properties of an OpenAPI schema. */
export function shapeOfSchema(schema: Json | undefined, place?: ApiPlace): Shape {
  const reference = stringAt(schema, "$ref");
  if (reference !== undefined) return place ? shapeOfNamed(reference, place) : unknown;
  if (valueAt(schema, "x-kubernetes-int-or-string")) return [{ kind: "int" }, { kind: "string" }];

  const kind = kinds.get(stringAt(schema, "type")) ?? (objectAt(schema, "properties") ? "struct" : "any");
  const alternatives = listAt(schema, "anyOf");
  if (kind === "any" && alternatives.length > 0)
    return alternatives.flatMap((each) => shapeOfSchema(each, place));

  const fallback = valueAt(schema, "default");
  const written = fallback === undefined ? undefined : stringifyJson(fallback);
  const literals = stringsAt(schema, "enum");
  if (literals.length > 0 && kind === "string")
    return literals.map((literal) => ({
      kind,
      literal,
      default: literal === fallback ? written : undefined,
    }));

  const items = valueAt(schema, "items");
  return [
    {
      kind,
      default: written,
      ...(kind === "struct" && fieldsOf(schema, place)),
      elements: isObject(items) ? [lazily(() => shapeOfSchema(items, place))] : undefined,
    },
  ];
}

function shapeOfNamed(reference: string, { types }: ApiPlace): Shape {
  const schema = types[reference];
  if (schema === undefined) return unknown;
  let shape = namedShapes.get(schema);
  if (shape === undefined) {
    const name = reference.slice(reference.lastIndexOf("/") + 1);
    shape = shapeOfSchema(schema, { name, types }).map((variant) =>
      variant.fields?.size ? { ...variant, name } : variant,
    );
    namedShapes.set(schema, shape);
  }
  return shape;
}

function fieldsOf(schema: Json | undefined, place?: ApiPlace): Pick<Variant, "fields" | "patterns" | "open"> {
  const required = stringsAt(schema, "required");
  const properties = Object.entries(objectAt(schema, "properties") ?? usualKeys(schema, place?.name));
  const fields = new Map(
    properties.map(([name, each]) => [name, [declaration(name, each, required.includes(name), place)]]),
  );
  const others = valueAt(schema, "additionalProperties");
  if (isObject(others))
    return { fields, patterns: [{ ...anyField, value: lazily(() => shapeOfSchema(others, place)) }] };
  const takesAny =
    others === true ||
    valueAt(schema, "x-kubernetes-preserve-unknown-fields") ||
    valueAt(schema, "x-kubernetes-embedded-resource");
  return takesAny ? { fields, patterns: [anyField], open: true } : { fields };
}

function declaration(name: string, schema: Json, required: boolean, place?: ApiPlace): Declaration {
  const patchKey = stringAt(schema, "x-kubernetes-patch-merge-key");
  const listKey = patchKey ?? stringsAt(schema, "x-kubernetes-list-map-keys")[0];
  return {
    value: lazily(() => shapeOfSchema(schema, place && { ...place, name: `${place.name}.${name}` })),
    optional: !required,
    doc: stringAt(schema, "description")?.split("\n") ?? [],
    conditions: [],
    api: place && { owner: place.name, listKey },
  };
}
