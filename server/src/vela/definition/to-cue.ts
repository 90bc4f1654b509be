/** Writes a definition's resource as a CUE file that KubeVela turns back into the same resource. */
import { isObject, type Json, type JsonObject, objectAt, stringAt, stringifyJson } from "../../base/json";
import type { MappedText } from "../../base/mapped-text";
import { type Outcome, type Problem, problem } from "../../base/problem";
import type { Evaluator } from "../../cue/engine/evaluator";
import { formatChecked } from "../../cue/engine/format";
import { writeText } from "../../cue/syntax/write";
import { isHelmExpression } from "../../yaml/helm";
import { systemNamespace } from "../built-in";
import { statusBlocks } from "../model";
import { mismatches } from "../structure";
import { aliasKey, attributeStructures, customPrefix, descriptionKey, storedKey } from "./attributes";
import { withYamlComments } from "./comments";
import { disableValidation, isMisread, statusRefusals } from "./status-checks";
import type { Stored } from "./stored";

/** With the `file` that holds the resource, its YAML comments come along. */
export async function toCueForm(
  evaluator: Evaluator,
  stored: Stored,
  file?: MappedText,
): Promise<Outcome<string>> {
  const { definition } = stored;
  const { imports, body } = splitTemplate(stored);
  const text = `${imports}\n\n${JSON.stringify(definition.name)}: {\n${metadataOf(stored)}}\n\ntemplate: {\n${body}\n}\n`;
  const { form } = definition;
  const commented = file && form.language === "yaml" ? withYamlComments(text, form, file) : text;
  const formatted = await evaluator.run(formatChecked, commented);
  const value = formatted.breakage.length > 0 ? commented.trimStart() : formatted.text;
  if (value !== undefined) return { value, problems: losses(stored) };
  const message = `The template cannot stand inside a struct: ${formatted.errors[0]?.message ?? ""}`;
  return { problems: [problem("error", "conversion-failed", definition.location, message)] };
}

function splitTemplate({ template }: Stored): { imports: string; body: string } {
  // The CUE form must have a template, though a Terraform schematic beside it wins.
  if (template === undefined) return { imports: "", body: "parameter: {}" };
  const heading = template.syntax.decls.findLast((decl) => decl.kind === "import" || decl.kind === "package");
  const end = heading?.end ?? 0;
  return { imports: template.text.slice(0, end), body: template.text.slice(end).trim() || "parameter: {}" };
}

function metadataOf(stored: Stored): string {
  const metadata = objectAt(stored.resource, "metadata");
  const {
    [descriptionKey]: description,
    [aliasKey]: alias,
    ...annotations
  } = objectAt(metadata, "annotations") ?? {};
  const fields = {
    type: stored.definition.kind,
    description,
    alias,
    annotations: unprefixed(annotations),
    labels: unprefixed(objectAt(metadata, "labels") ?? {}),
  };
  const attributes = writeFields(attributesOf(stored)) + writeStatus(stored);
  return writeFields(fields) + (attributes && `attributes: {\n${attributes}}\n`);
}

function unprefixed(map: JsonObject): JsonObject | undefined {
  const entries = Object.entries(map).map(([key, value]): [string, Json] => {
    const short = key.slice(customPrefix.length);
    return [storedKey(short) === key ? short : key, value];
  });
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

function attributesOf({ resource }: Stored): Record<string, Json | undefined> {
  const spec = objectAt(resource, "spec") ?? {};
  const schematic = Object.entries(objectAt(spec, "schematic") ?? {}).filter(([key]) => key !== "cue");
  return {
    ...spec,
    status: undefined,
    schematic: schematic.length > 0 ? Object.fromEntries(schematic) : undefined,
  };
}

/** Blocks stay strings, which keeps their comments, imports and layout. */
function writeStatus({ status }: Stored): string {
  const blocks = statusBlocks.flatMap((block) => {
    const code = status[block];
    if (code === undefined) return [];
    const literal = writeValue(code.text);
    const refused =
      statusRefusals(block, code.syntax.decls).length > 0 || isMisread(block, literal, code.text);
    const unchecked = refused || code.text.includes(disableValidation);
    return [`${block}: ${literal}${unchecked ? ` ${disableValidation}` : ""}\n`];
  });
  return blocks.length > 0 ? `status: {\n${blocks.join("")}}\n` : "";
}

function writeFields(fields: Readonly<Record<string, Json | undefined>>): string {
  const lines = Object.entries(fields).map(([key, value]) => {
    const label = /^[a-zA-Z][a-zA-Z0-9]*$/.test(key) ? key : JSON.stringify(key);
    return value === undefined ? "" : `${label}: ${writeValue(value)}\n`;
  });
  return lines.join("");
}

function writeValue(value: Json): string {
  if (isObject(value)) return Object.keys(value).length > 0 ? `{\n${writeFields(value)}}` : "{}";
  if (Array.isArray(value)) return `[${value.map(writeValue).join(", ")}]`;
  return typeof value === "string" ? writeText(value, "#") : stringifyJson(value);
}

/** What the CUE form has no place for. */
function losses({ definition, resource }: Stored): Problem[] {
  const messages: string[] = [];
  for (const map of ["annotations", "labels"]) {
    for (const key of Object.keys(objectAt(resource, "metadata", map) ?? {})) {
      if (storedKey(key) !== key)
        messages.push(`From the CUE form, ${key} in ${map} is stored as ${storedKey(key)}.`);
    }
  }
  const namespace = stringAt(resource, "metadata", "namespace") ?? systemNamespace;
  if (namespace !== systemNamespace && !isHelmExpression(namespace)) {
    messages.push(`The CUE form has no namespace; apply it to ${namespace} yourself.`);
  }
  for (const { message } of mismatches(resource.spec, attributeStructures[definition.kind], ["attributes"])) {
    messages.push(`KubeVela will refuse the CUE form: ${message}`);
  }
  return messages.map((message) => problem("warning", "conversion-loss", definition.location, message));
}
