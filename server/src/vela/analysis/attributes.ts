import { type Json, type JsonObject, objectAt, valueAt } from "../../base/json";
import type { Expr } from "../../cue/syntax/ast";
import { labelName } from "../../cue/syntax/tree";
import { storedKey } from "../definition/attributes";
import type { Definition } from "../model";
import { fieldAt, metadataFields } from "../read/cue-form";

/** A field of the definition's `attributes` or `spec`, as far as it is written out and needs no evaluating. */
export function attributeOf({ form }: Definition, ...path: readonly string[]): Json | undefined {
  if (form.language === "yaml") return valueAt(form.node.value, "spec", ...path);
  const value = fieldAt(metadataFields(form.syntax), "attributes", ...path)?.value;
  return value && writtenValue(value);
}

/** As the resource has them: the CUE form's get a prefix. */
export function labelsOf({ form }: Definition): JsonObject {
  if (form.language === "yaml") return objectAt(form.node.value, "metadata", "labels") ?? {};
  const value = fieldAt(metadataFields(form.syntax), "labels")?.value;
  const written = Object.entries(objectAt(value && writtenValue(value)) ?? {});
  return Object.fromEntries(written.map(([key, text]) => [storedKey(key), text]));
}

function writtenValue(value: Expr): Json | undefined {
  switch (value.kind) {
    case "string":
      return value.value;
    case "bool":
      return value.text === "true";
    case "list":
      return value.elements.flatMap((each) => (each.kind === "string" ? [each.value] : []));
    case "struct": {
      const fields = value.decls.filter((decl) => decl.kind === "field");
      return Object.fromEntries(
        fields.map((field) => [labelName(field.label) ?? "", writtenValue(field.value) ?? null]),
      );
    }
    default:
      return undefined;
  }
}
