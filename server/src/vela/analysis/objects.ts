/** The shapes of the Kubernetes objects that a piece of CUE sees in `context`. */
import { memberOf } from "../../cue/shapes/members";
import type { Shape } from "../../cue/shapes/shape";
import type { Unit } from "./unit";

/** `context.output` or `context.outputs`, if more is known of it than that it is a struct. */
export function objectsInContext(unit: Unit, field: "output" | "outputs"): Shape | undefined {
  const { template } = unit;
  if (template === undefined || template === unit) return undefined;
  return memberOf(template.shapes.of(template.syntax), field)?.shape.map((variant) => ({
    ...variant,
    open: true,
  }));
}
