import type { Shape } from "../../cue/shapes/shape";
import type { Field } from "../../cue/syntax/ast";
import { testedBy } from "./guards";
import { pickedName, type Reference, referencesIn } from "./references";
import type { Unit } from "./unit";

/** The fields that are read by name, and the values that are read whole. */
export interface Uses {
  readonly named: Set<Field | undefined>;
  readonly whole: Set<Shape>;
}

export function usesIn(units: readonly Unit[]): Uses {
  const used: Uses = { named: new Set(), whole: new Set() };
  for (const unit of units) for (const node of referencesIn(unit)) noteUse(unit, node, used);
  return used;
}

function noteUse({ shapes }: Unit, node: Reference, used: Uses): void {
  for (const { syntax } of shapes.referredTo(node)?.declarations ?? []) used.named.add(syntax);
  const parent = shapes.scopes.parentOf(node);
  const isPicked =
    (parent?.kind === "selector" || parent?.kind === "index") &&
    parent.target === node &&
    pickedName(parent) !== undefined;
  if (isPicked || testedBy(parent, "!=") || testedBy(parent, "==") || isTypeName(node)) return;
  // A loop over a list hands its elements to a variable, whose own uses tell the rest.
  const shape = shapes.of(node);
  if (parent?.kind !== "for" || shape.some(({ kind }) => kind !== "list")) used.whole.add(shape);
}

/** `#Probe` in `parameter: probe: #Probe` declares fields, and reads none. */
function isTypeName(node: Reference): boolean {
  return node.kind === "identifier" && node.name.startsWith("#");
}
