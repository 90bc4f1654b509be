/** Which values fit, in draft-07. It starts from KubeVela's OpenAPI schema, and the shape mends what that loses. */
import { isObject, type Json, type JsonObject, listAt, objectAt } from "../../base/json";
import { contentOf, dataMembersOf, elementOf, memberOf } from "../../cue/shapes/members";
import { isConditional, isEnum, literalsOf, type Member, type Shape } from "../../cue/shapes/shape";
import { usageOf } from "../parameters/documentation";

/** These mean the same in both dialects. */
const shared = [
  ...["description", "default", "multipleOf", "uniqueItems", "minLength", "maxLength"],
  ...["minItems", "maxItems", "minProperties", "maxProperties"],
];

const types: Readonly<Record<string, string>> = {
  int: "integer",
  float: "number",
  bool: "boolean",
  bytes: "string",
  list: "array",
  struct: "object",
};

/** It requires nothing; see demands.ts. */
export function valuesOf(openApi: JsonObject, shape: Shape): JsonObject {
  const result: JsonObject = {
    ...(openApi.type === undefined ? typesOf(shape) : { type: openApi.type }),
    ...Object.fromEntries(Object.entries(openApi).filter(([keyword]) => shared.includes(keyword))),
    ...bound(openApi, "minimum", "exclusiveMinimum"),
    ...bound(openApi, "maximum", "exclusiveMaximum"),
    ...(isPortable(openApi.pattern) && { pattern: openApi.pattern }),
    ...(Array.isArray(openApi.enum) && { enum: openApi.enum }),
    ...exclusion(objectAt(openApi, "not")),
    ...fields(openApi, shape),
    ...combinations(openApi),
  };
  const { items, additionalProperties: others } = openApi;
  if (isObject(items)) result.items = valuesOf(items, elementOf(shape));
  if (isObject(others)) result.additionalProperties = valuesOf(others, contentOf(shape));
  return openApi.nullable === true ? orNull(result) : result;
}

function fields(openApi: JsonObject, shape: Shape): JsonObject {
  const result = new Map<string, JsonObject>();
  for (const [name, field] of Object.entries(objectAt(openApi, "properties") ?? {})) {
    if (!isObject(field)) continue;
    const member = memberOf(shape, name);
    const description = member && usageOf(member);
    const values = member && varies(member, shape) ? outline(member) : valuesOf(field, member?.shape ?? []);
    result.set(name, { ...values, ...(description && { description }) });
  }
  // OpenAPI knows only the branches that the defaults take.
  for (const member of dataMembersOf(shape))
    if (!result.has(member.name) && isConditional(member)) result.set(member.name, outline(member));
  return result.size > 0 ? { properties: Object.fromEntries(result) } : {};
}

/** Whether branches or alternatives declare it differently. OpenAPI then describes only one of them. */
function varies(member: Member, parent: Shape): boolean {
  const values = member.declarations.map(({ syntax, source }) =>
    syntax?.value ? source?.text.slice(syntax.value.start, syntax.value.end) : undefined,
  );
  const isChosen =
    member.declarations.some(({ conditions }) => conditions.length > 0) ||
    parent.filter(({ fields }) => fields?.has(member.name)).length > 1;
  return isChosen && new Set(values).size > 1;
}

function outline(member: Member): JsonObject {
  const description = usageOf(member);
  return {
    ...typesOf(member.shape),
    ...(isEnum(member.shape) && { enum: literalsOf(member.shape) }),
    ...(description && { description }),
  };
}

function typesOf(shape: Shape): JsonObject {
  const names = [...new Set(shape.map(({ kind }) => types[kind] ?? kind))];
  const [only, ...others] = names;
  return only === undefined || names.includes("any") ? {} : { type: others.length > 0 ? names : only };
}

/** OpenAPI marks a bound as exclusive with a boolean beside it. */
function bound(openApi: JsonObject, inclusive: string, exclusive: string): JsonObject {
  const limit = openApi[inclusive];
  return limit === undefined ? {} : { [openApi[exclusive] === true ? exclusive : inclusive]: limit };
}

/** Go's dialect has syntax that a validator would stop at. */
function isPortable(pattern: Json | undefined): pattern is string {
  try {
    return typeof pattern === "string" && Boolean(new RegExp(pattern, "u"));
  } catch {
    return false;
  }
}

/** Any other `not` only keeps the alternatives of a `oneOf` apart. */
function exclusion(not: JsonObject | undefined): JsonObject {
  if (Array.isArray(not?.enum)) return { not: { enum: not.enum } };
  return isPortable(not?.pattern) ? { not: { type: "string", pattern: not.pattern } } : {};
}

/** CUE's alternatives may overlap, so `oneOf` becomes `anyOf`. One that allows all makes the others mere examples. */
function combinations(openApi: JsonObject): JsonObject {
  const translated = (keyword: string): JsonObject[] =>
    listAt(openApi, keyword)
      .filter(isObject)
      .map((each) => valuesOf(each, []));
  const says = (each: JsonObject): boolean => Object.keys(each).length > 0;
  const alternatives = [...translated("oneOf"), ...translated("anyOf")];
  const all = translated("allOf").filter(says);
  return {
    ...(alternatives.some(says) && { anyOf: alternatives }),
    ...(all.length > 0 && { allOf: all }),
  };
}

function orNull({ type, enum: values, anyOf, ...rest }: JsonObject): JsonObject {
  return {
    ...(type !== undefined && { type: [...new Set([type, "null"].flat())] }),
    ...(Array.isArray(values) && { enum: [...new Set([...values, null])] }),
    ...(Array.isArray(anyOf) && { anyOf: [...anyOf, { type: "null" }] }),
    ...rest,
  };
}
