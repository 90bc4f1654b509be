/** What a piece of CUE may import, and what it then sees. */
import type { MappedText } from "../../base/mapped-text";
import { unify } from "../../cue/shapes/combine";
import { Shapes } from "../../cue/shapes/infer";
import type { Shape } from "../../cue/shapes/shape";
import { standardPackageShape } from "../../cue/stdlib/shapes";
import type { ImportSpec } from "../../cue/syntax/ast";
import { parseCue } from "../../cue/syntax/parser";
import { statusBlocks } from "../model";
import { importablePackages } from "../packages/availability";
import { statusField } from "../read/cue-form";
import type { Unit } from "./unit";

const shapesOfSource = new WeakMap<MappedText, Shape>();

/** The members of a package. There are none if the unit cannot import it. */
export function packageShape(unit: Unit, path: string): Shape | undefined {
  const sources = unit.place && importablePackages(unit.place, unit.environment).get(path);
  return sources ? unify(sources.map(shapeOfSource)) : standardPackageShape(path);
}

function shapeOfSource(source: MappedText): Shape {
  let shape = shapesOfSource.get(source);
  if (shape === undefined) {
    const shapes = new Shapes(source.text, parseCue(source.text), { source });
    shapesOfSource.set(source, (shape = shapes.of(shapes.file)));
  }
  return shape;
}

export function importsOf({ syntax }: Unit): ImportSpec[] {
  return syntax.decls.flatMap((decl) => (decl.kind === "import" ? decl.specs : []));
}

/** A file's imports serve its template alone, so neither metadata nor a status block in braces has any. */
export function canImport(unit: Unit): boolean {
  return unit.role !== "metadata" && !isStatusStruct(unit);
}

export function isStatusStruct({ definition, role }: Unit): boolean {
  const block = statusBlocks.find((each) => each === role);
  const form = definition?.form;
  return block !== undefined && form?.language === "cue" && statusField(form, block)?.value.kind === "struct";
}
