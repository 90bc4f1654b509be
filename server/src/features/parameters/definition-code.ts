import type { MappedText } from "../../base/mapped-text";
import { shapeOfSchema } from "../../cue/shapes/from-schema";
import { Shapes } from "../../cue/shapes/infer";
import { memberOf } from "../../cue/shapes/members";
import { type Member, type Shape, unknown } from "../../cue/shapes/shape";
import type { Node } from "../../cue/syntax/ast";
import { parseCue } from "../../cue/syntax/parser";
import { stringParts } from "../../cue/syntax/strings";
import { pathTo } from "../../cue/syntax/tree";
import type { Definition, VelaFile } from "../../vela/model";
import { fieldAt, metadataFields } from "../../vela/read/cue-form";
import { textAt } from "../../vela/read/yaml-form";
import { terraformSchema, unfetchedTerraformSchema } from "../../vela/terraform/schema";

/** A cursor in a definition's template or in one of its status blocks. */
export interface CodeCursor {
  readonly definition: Definition;
  readonly code: MappedText;
  /** In `code`. */
  readonly offset: number;
  readonly shapes: Shapes;
  /** The nodes at the cursor, outermost first. */
  readonly path: readonly Node[];
}

export function codeCursorAt(file: VelaFile, fileOffset: number): CodeCursor | undefined {
  for (const definition of file.definitions) {
    for (const code of [...Object.values(definition.status), definition.template]) {
      const offset = code?.fromFile(fileOffset);
      if (!code || offset === undefined) continue;
      const shapes = shapesOf(definition, code);
      return { definition, code, offset, shapes, path: pathTo(shapes.file, offset) };
    }
  }
  return undefined;
}

// An edit makes a new definition, so these never go stale.
const shapesOfCode = new WeakMap<MappedText, Shapes>();
const terraformShapes = new WeakMap<Definition, Shape>();

/** The `parameter` of a definition: what an Application's `properties` fill. */
export function parameterOf(definition: Definition): Member {
  const { template } = definition;
  const name = "parameter";
  if (!template) return { name, declarations: [], shape: terraformShape(definition) };
  const shapes = shapesOf(definition, template);
  return memberOf(shapes.of(shapes.file), name) ?? { name, declarations: [], shape: unknown };
}

function shapesOf(definition: Definition, code: MappedText): Shapes {
  const supplied = (name: string): Member | undefined =>
    name === "parameter" && code !== definition.template ? parameterOf(definition) : undefined;
  const shapes = shapesOfCode.get(code) ?? new Shapes(code.text, parseCue(code.text), supplied);
  shapesOfCode.set(code, shapes);
  return shapes;
}

function terraformShape(definition: Definition): Shape {
  let shape = terraformShapes.get(definition);
  if (!shape) {
    const configuration = terraformSetting(definition, "configuration");
    if (!configuration) return unknown;
    const isRemote = terraformSetting(definition, "type")?.text === "remote";
    shape = shapeOfSchema(isRemote ? unfetchedTerraformSchema() : terraformSchema(configuration).value);
    terraformShapes.set(definition, shape);
  }
  return shape;
}

function terraformSetting({ form }: Definition, name: string): MappedText | undefined {
  if (form.language === "yaml") return textAt(form.node, "spec", "schematic", "terraform", name);
  const value = fieldAt(metadataFields(form.syntax), "attributes", "schematic", "terraform", name)?.value;
  return value?.kind === "string" ? form.source.assemble(stringParts(form.source.text, value)) : undefined;
}
