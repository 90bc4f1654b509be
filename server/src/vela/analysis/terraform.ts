import type { MappedText } from "../../base/mapped-text";
import { shapeOfSchema } from "../../cue/shapes/from-schema";
import { type Shape, unknown } from "../../cue/shapes/shape";
import { stringContent } from "../../cue/syntax/strings";
import type { Definition } from "../model";
import { fieldAt, metadataFields } from "../read/cue-form";
import { textAt } from "../read/yaml-form";
import { terraformSchema, unfetchedTerraformSchema } from "../terraform/schema";
import { readVariables } from "../terraform/variables";

// An edit makes a new definition, so these never go stale.
const terraformShapes = new WeakMap<Definition, Shape>();

/** The properties of a Terraform component. Of any other definition nothing is known. */
export function terraformShape(definition: Definition): Shape {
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

const variableTypes = new WeakMap<Definition, Map<string, string | undefined>>();

/** As the module writes it. The shape also has types that KubeVela only guesses from a default. */
export function terraformTypeOf(definition: Definition, variable: string): string | undefined {
  let types = variableTypes.get(definition);
  if (!types) {
    const { variables } = readVariables(terraformSetting(definition, "configuration")?.text ?? "");
    types = new Map(variables.map(({ name, type }) => [name, type]));
    variableTypes.set(definition, types);
  }
  return types.get(variable);
}

function terraformSetting({ form }: Definition, name: string): MappedText | undefined {
  if (form.language === "yaml") return textAt(form.node, "spec", "schematic", "terraform", name);
  const value = fieldAt(metadataFields(form.syntax), "attributes", "schematic", "terraform", name)?.value;
  return value?.kind === "string" ? stringContent(form.source, value) : undefined;
}
