import type { Shape } from "../../cue/shapes/shape";
import type { Field } from "../../cue/syntax/ast";
import type { Unit } from "./unit";

const deepest = 20;

/** Adds the declaration of every field at any depth of a shape. */
export function collectFields(shape: Shape, found: Set<Field>, depth = 0): Set<Field> {
  for (const { fields, patterns = [], elements = [] } of depth < deepest ? shape : []) {
    for (const { syntax, value } of [...[...(fields?.values() ?? [])].flat(), ...patterns]) {
      if (syntax === undefined || found.has(syntax)) continue;
      found.add(syntax);
      collectFields(value(), found, depth + 1);
    }
    // A list that holds itself has no field to stop at.
    for (const element of elements) collectFields(element(), found, depth + 4);
  }
  return found;
}

const fieldsOfParameter = new WeakMap<Unit, Set<Field>>();

/** Whether a struct is a part of `parameter`, however it got here: through a filter, or as a helper's argument. */
export function isPartOfParameter(unit: Unit, shape: Shape): boolean {
  const declared = fieldsOfParameter.get(unit) ?? collectFields(unit.parameter?.shape ?? [], new Set());
  fieldsOfParameter.set(unit, declared);
  const declarations = shape.flatMap(({ fields }) => [...(fields?.values() ?? [])].flat());
  return (
    declarations.length > 0 &&
    declarations.every(({ syntax }) => syntax !== undefined && declared.has(syntax))
  );
}
