/** What a piece of CUE may import from KubeVela, and what it then sees. */
import type { MappedText } from "../../base/mapped-text";
import { unify } from "../../cue/shapes/combine";
import { Shapes } from "../../cue/shapes/infer";
import type { Shape } from "../../cue/shapes/shape";
import { parseCue } from "../../cue/syntax/parser";
import { importablePackages } from "../packages/availability";
import type { Unit } from "./unit";

const shapesOfSource = new WeakMap<MappedText, Shape>();

/** The members of a package. There are none if the unit cannot import it. */
export function packageShape(unit: Unit, path: string): Shape | undefined {
  const sources = unit.place && importablePackages(unit.place, unit.environment).get(path);
  return sources && unify(sources.map(shapeOfSource));
}

function shapeOfSource(source: MappedText): Shape {
  let shape = shapesOfSource.get(source);
  if (shape === undefined) {
    const shapes = new Shapes(source.text, parseCue(source.text), { source });
    shapesOfSource.set(source, (shape = shapes.of(shapes.file)));
  }
  return shape;
}
