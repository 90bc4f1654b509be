/** Which declarations belong to `parameter`, at any depth. */
import { Attached } from "../../base/attached";
import type { Declaration, Shape } from "../../cue/shapes/shape";
import type { Unit } from "./unit";

/** Declarations are copied as conditions are added to them. A Terraform variable has no syntax. */
export function identityOf({ syntax, value }: Declaration): object {
  return syntax ?? value;
}

/** The identities of the declarations at any depth of these shapes, which may be recursive. */
export function fieldsBelow(roots: Iterable<Shape>): Set<object> {
  return new Set(eachFieldBelow(roots));
}

/** The upper levels come first, and a lower one is worked out only when it is reached. */
function* eachFieldBelow(roots: Iterable<Shape>): Generator<object, undefined> {
  // A set's iterator also visits what is added on the way.
  const shapes = new Set(roots);
  const seen = new Set<() => Shape>();
  for (const shape of shapes) {
    for (const { fields, patterns = [], elements = [] } of shape) {
      const own = [...(fields?.values() ?? []), patterns].flat();
      for (const each of own) yield identityOf(each);
      // Below what comes from a schema there may be all of Kubernetes.
      for (const value of [...own.flatMap((each) => (each.syntax ? each.value : [])), ...elements]) {
        if (!seen.has(value)) shapes.add(value());
        seen.add(value);
      }
    }
  }
}

const fieldsOfParameter = new Attached<Unit, { found: Set<object>; rest: Iterator<object, undefined> }>();

export function declaresParameter(unit: Unit, declaration: Declaration): boolean {
  const known = fieldsOfParameter.get(unit) ?? {
    found: new Set(),
    rest: eachFieldBelow([unit.parameter?.shape ?? []]),
  };
  fieldsOfParameter.set(unit, known);
  while (!known.found.has(identityOf(declaration))) {
    const { value } = known.rest.next();
    if (value === undefined) return false;
    known.found.add(value);
  }
  return true;
}

/** Whether a struct is a part of `parameter`, however it got here: through a filter, or as a helper's argument. */
export function isPartOfParameter(unit: Unit, shape: Shape): boolean {
  const declarations = shape.flatMap(({ fields }) => [...(fields?.values() ?? [])].flat());
  return declarations.length > 0 && declarations.every((each) => declaresParameter(unit, each));
}
