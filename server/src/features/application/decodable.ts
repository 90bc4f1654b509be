/** Lets rendering go on past a value of the wrong type, where no object depends on that value. */
import {
  type Json,
  type JsonObject,
  type JsonPath,
  stringifyJson,
  valueAt,
  withValueAt,
} from "../../base/json";
import { documentSchemas } from "../../vela/application/document-schema";
import { structureOf } from "../../vela/application/schema-parts";
import type { Application } from "../../vela/model";
import { mismatches } from "../../vela/structure";

/** The fields of components, steps and workflows that say only when something runs, and what it hands on. */
const unrendered: JsonPath = ["timeout", "if", "meta", "mode", "dependsOn", "outputs"];

/** Only the root's value changes, which is what is decoded. The nodes below it stay those of the file. */
export function decodable(application: Application): Application {
  const { form } = application;
  if (form.templated) return application;
  let value: Json = form.node.value;
  for (const { path } of mismatches(value, structureOf(documentSchemas.Application))) {
    const standIn = standInFor(path, valueAt(value, ...path));
    if (standIn !== undefined) value = withValueAt(value, path, standIn);
  }
  if (value === form.node.value) return application;
  return { ...application, form: { ...form, node: { ...form.node, value: value as JsonObject } } };
}

function standInFor(path: JsonPath, written: Json | undefined): Json | undefined {
  if (path[0] === "spec") return path.some((step) => unrendered.includes(step)) ? null : undefined;
  // A template may read a label or an annotation, so it gets the text that quotes would give.
  const isLabel = path[0] === "metadata" && path.length === 3 && typeof written !== "object";
  return isLabel ? stringifyJson(written) : undefined;
}
