/**
 * Which properties must be given, as a schema of its own that an Application can be freed from. OpenAPI's
 * `required` has every field without a `?`, also those for which CUE finds a value by itself.
 */
import { isObject, type JsonObject, listAt, objectAt, stringsAt } from "../../base/json";
import { contentOf, elementOf, memberOf } from "../../cue/shapes/members";
import { isConditional, isRequired, type Shape } from "../../cue/shapes/shape";

/** Undefined if nothing is demanded at any depth. An alternative finds its fields in its `parent`. */
export function demandsOf(openApi: JsonObject, shape: Shape, parent?: JsonObject): JsonObject | undefined {
  const own = objectAt(openApi, "properties") ?? {};
  const required = stringsAt(openApi, "required").filter((name) =>
    needsValue(objectAt(own, name) ?? objectAt(parent, "properties", name) ?? {}, name, shape),
  );
  const fields = Object.entries(own).flatMap(([name, field]) => {
    const member = memberOf(shape, name);
    const isSettled = member === undefined || !isConditional(member) || member.declarations.length === 1;
    const inner = isObject(field) && isSettled && demandsOf(field, member?.shape ?? []);
    return inner ? [[name, inner] as const] : [];
  });
  const alternatives = listAt(openApi, "oneOf").map(
    (each) => isObject(each) && demandsOf(each, shape, openApi),
  );
  const items = isObject(openApi.items) && demandsOf(openApi.items, elementOf(shape));
  const others =
    isObject(openApi.additionalProperties) &&
    openApi.properties === undefined &&
    demandsOf(openApi.additionalProperties, contentOf(shape));

  const result: JsonObject = {
    ...(required.length > 0 && { required }),
    ...(fields.length > 0 && { properties: Object.fromEntries(fields) }),
    ...(alternatives.length > 0 && alternatives.every((each) => !!each) && { anyOf: alternatives }),
    ...(items && { items }),
    ...(others && { additionalProperties: others }),
  };
  return Object.keys(result).length > 0 ? result : undefined;
}

/** Whether an empty map would not do. */
export function isDemanding(demands: JsonObject | undefined): boolean {
  const alternatives = listAt(demands, "anyOf").filter(isObject);
  return demands?.required !== undefined || (alternatives.length > 0 && alternatives.every(isDemanding));
}

function needsValue(field: JsonObject, name: string, parent: Shape): boolean {
  const member = memberOf(parent, name);
  if (member ? !isRequired(member) || isConditional(member) : field.nullable === true) return false;
  if (field.default !== undefined || listAt(field, "enum").length === 1) return false;
  if (field.type === "array") return field.minItems !== undefined;
  return field.type !== "object" || isDemanding(demandsOf(field, member?.shape ?? []));
}
