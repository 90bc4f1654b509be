import type { Declaration, Shape, Variant } from "../cue/shapes/shape";

const loosenedVariants = new WeakMap<Variant, Variant>();

/** The shape as a likely guess, for an object that may also be of some other kind: open at every depth. */
export function loosened(shape: Shape): Shape {
  return shape.map((variant) => {
    const loose = loosenedVariants.get(variant) ?? {
      ...variant,
      open: true,
      fields:
        variant.fields && new Map([...variant.fields].map(([name, all]) => [name, all.map(loosenedField)])),
      patterns: variant.patterns?.map(loosenedField),
      elements: variant.elements?.map((element) => () => loosened(element())),
    };
    loosenedVariants.set(variant, loose);
    return loose;
  });
}

function loosenedField(declaration: Declaration): Declaration {
  return { ...declaration, value: () => loosened(declaration.value()) };
}
