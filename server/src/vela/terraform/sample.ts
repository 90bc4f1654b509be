import { type Json, type JsonObject, stringAt } from "../../base/json";
import { readVariables } from "./variables";

/** A value for each required variable of a definition's inline HCL. */
export function sampleVariables(definition: JsonObject): JsonObject {
  const isRemote = stringAt(definition, "spec", "schematic", "terraform", "type") === "remote";
  const hcl = isRemote ? "" : (stringAt(definition, "spec", "schematic", "terraform", "configuration") ?? "");
  const required = readVariables(hcl).variables.filter((variable) => variable.required);
  return Object.fromEntries(required.map(({ name, type }) => [name, sampleOf(name, type ?? "")]));
}

function sampleOf(name: string, type: string): Json {
  if (type === "number") return 1;
  if (type === "bool") return true;
  if (/^(list|set|tuple)/.test(type)) return [];
  return /^(map|object)/.test(type) ? {} : `my-${name.replaceAll("_", "-")}`;
}
