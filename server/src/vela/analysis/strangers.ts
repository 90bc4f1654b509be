/** What becomes of a property that a definition does not declare. */
import { Attached } from "../../base/attached";
import type { Shape } from "../../cue/shapes/shape";
import { internalPolicies, referenceType } from "../built-in";
import type { Environment } from "../environment";
import type { Definition } from "../model";
import { configurationFields } from "../terraform/workload";
import { attributeOf } from "./attributes";
import { fieldsBelow, identityOf } from "./parameter-fields";
import { pickedName, referencesIn, trailOf } from "./references";
import { type Unit, unitsOfDefinition } from "./unit";
import { usesIn } from "./uses";

export interface Strangers {
  /** Not all that the struct takes is declared: the controller reads it, or a module that is not at hand. */
  readonly isOpen: boolean;
  /** The code uses the struct as a whole. */
  readonly isPassedOn: boolean;
  /** Whether the code reads this field though nothing declares it. */
  isRead(name: string): boolean;
}

/** `struct` is `parameter` of one of the definitions, or lies inside it. */
export function strangersOf(
  definitions: readonly Definition[],
  struct: Shape,
  environment: Environment,
): Strangers {
  const fields = fieldsOf(struct);
  const units = definitions
    .flatMap((each) => unitsOfDefinition(each, environment))
    .filter(({ role }) => role !== "metadata");
  const isTerraform = definitions.some((each) => attributeOf(each, "schematic", "terraform"));
  return {
    isOpen: definitions.some(hasUndeclared),
    get isPassedOn() {
      return units.some((unit) => fields.some((field) => passedOnBy(unit).has(field)) || passesAll(unit));
    },
    isRead: (name) =>
      !struct.some((variant) => variant.fields?.has(name)) &&
      ((isTerraform && configurationFields.includes(name)) ||
        units.some((unit) => picks(unit, fields, name))),
  };
}

function hasUndeclared(definition: Definition): boolean {
  const { kind, name } = definition;
  if (kind === "policy") return internalPolicies.has(name) || name === "envbinding";
  return name === referenceType || attributeOf(definition, "schematic", "terraform", "type") === "remote";
}

function fieldsOf(struct: Shape): object[] {
  return struct.flatMap(({ fields }) => [...(fields?.values() ?? [])].flat().map(identityOf));
}

const passedOn = new Attached<Unit, Set<object>>();

function passedOnBy(unit: Unit): Set<object> {
  const known = passedOn.get(unit) ?? fieldsBelow(usesIn([unit]).whole);
  passedOn.set(unit, known);
  return known;
}

/** `parameter: {}` has no field to know it by. */
function passesAll(unit: Unit): boolean {
  const isEmpty = unit.parameter?.shape.every(({ fields }) => !fields?.size) ?? false;
  return isEmpty && referencesIn(unit).some((node) => trailOf(unit, node)?.root === "parameter");
}

function picks(unit: Unit, fields: readonly object[], name: string): boolean {
  return referencesIn(unit).some(
    (node) =>
      node.kind !== "identifier" &&
      pickedName(node) === name &&
      fieldsOf(unit.shapes.of(node.target)).some((field) => fields.includes(field)),
  );
}
