import { isObject, type Json, type JsonObject } from "../../base/json";
import { declaredShape } from "./members";
import { type Condition, type Declaration, isEnum, literalsOf, type Shape, type Variant } from "./shape";

/**
 * What is left of a shape once some data is written for it: the alternatives that fit the data, with the
 * conditions that it decides resolved. Data that fits no alternative rules none out.
 */
export function narrow(shape: Shape, data: Json | undefined): Shape {
  if (!isObject(data)) return shape;
  const structs = shape.filter((variant) => variant.kind === "struct");
  const agreeing = preferring(structs, (variant) => agreesWith(variant, data));
  const known = Object.keys(data).filter((key) => agreeing.some((variant) => variant.fields?.has(key)));
  const fitting = preferring(agreeing, (variant) => known.every((key) => variant.fields?.has(key)));
  return fitting.length > 0 ? fitting.map((variant) => decideConditions(variant, data)) : shape;
}

function preferring(variants: Shape, test: (variant: Variant) => boolean): Shape {
  const passing = variants.filter(test);
  return passing.length > 0 ? passing : variants;
}

function agreesWith({ fields }: Variant, data: JsonObject): boolean {
  return Object.entries(data).every(([key, value]) => {
    const shape = declaredShape(fields?.get(key) ?? []);
    return value === null || !isEnum(shape) || literalsOf(shape).some((literal) => literal === value);
  });
}

function decideConditions(variant: Variant, data: JsonObject): Variant {
  const verdict = ({ equality }: Condition): boolean | undefined => {
    if (!equality || !Object.hasOwn(data, equality.field) || data[equality.field] === null) return undefined;
    return data[equality.field] === equality.value;
  };
  const fields = new Map<string, Declaration[]>();
  for (const [name, declarations] of variant.fields ?? []) {
    const possible = declarations
      .filter(({ conditions }) => !conditions.some((condition) => verdict(condition) === false))
      .map((each) => ({ ...each, conditions: each.conditions.filter((condition) => !verdict(condition)) }));
    if (possible.length > 0) fields.set(name, possible);
  }
  return { ...variant, fields };
}
