/** Writes the definition. Indentation and alignment are left to CUE's formatter. */
import { isObject, type Json, type JsonPath, stringifyJson } from "../../base/json";
import { writeLabel, writeString, writeText } from "../../cue/syntax/write";
import { workloadKinds } from "../../kubernetes/workloads";
import { rewrittenLabel } from "../../vela/definition/reformatting";
import { camelCase, freeName } from "../identifiers";
import type { Manifest } from "./manifest";
import { affixesOf } from "./names";
import type { Parameter } from "./parameters";

const namesInUse = ["context", "parameter", rewrittenLabel];
const longestInlineList = 80;
const leadingKeys = ["apiVersion", "kind", "metadata"];

export function writeDefinition(
  name: string,
  workload: Manifest,
  others: readonly Manifest[],
  parameters: readonly Parameter[],
): string {
  const { apiVersion, kind } = workload;
  const resource = workloadKinds.find(
    (each) => each.apiVersion === apiVersion && each.kind === kind,
  )?.resource;
  const outputs = [...keyed(others, workload.name)].map(
    ([key, each]) => `outputs: ${key}: ${writeObject(each)}\n`,
  );
  return [
    `${writeLabel(name, namesInUse)}: {`,
    'type: "component"',
    `description: ${writeString(describe(workload, others))}`,
    "attributes: workload: {",
    `definition: {\napiVersion: ${writeString(apiVersion)}\nkind: ${writeString(kind)}\n}`,
    ...(resource ? [`type: ${writeString(resource)}`] : []),
    "}\n}\n",
    "template: {",
    `output: ${writeObject(workload)}\n`,
    ...outputs,
    `parameter: {${parameters.map(writeParameter).join("")}}`,
    "}\n",
  ].join("\n");
}

function describe(workload: Manifest, others: readonly Manifest[]): string {
  const kinds = [...new Set(others.map(({ kind }) => kind))].map((kind) =>
    others.filter((each) => each.kind === kind).length > 1 ? plural(kind) : kind,
  );
  const rest = kinds.length > 0 ? `, with its ${new Intl.ListFormat("en-GB").format(kinds)}` : "";
  return `${/^[AEIO]/.test(workload.kind) ? "An" : "A"} ${workload.kind}${rest}.`;
}

function plural(kind: string): string {
  return kind.endsWith("s") ? `${kind}es` : `${kind.replace(/(?<![aeiou])y$/, "ie")}s`;
}

/** By its kind, or where that is not enough, as `dbService`. */
function keyed(manifests: readonly Manifest[], base: string): Map<string, Manifest> {
  const byKey = new Map<string, Manifest>();
  for (const manifest of manifests) {
    const { kind, name } = manifest;
    const isOnly = manifest.pods.length === 0 && manifests.filter((each) => each.kind === kind).length === 1;
    const short = isOnly ? "" : (affixesOf(name, base)?.join("") ?? name);
    const words = short.toLowerCase().endsWith(kind.toLowerCase()) ? [short] : [short, kind];
    const key = freeName([camelCase(words)], (each) => byKey.has(each) || namesInUse.includes(each));
    byKey.set(key, manifest);
  }
  return byKey;
}

function writeParameter({ name, usage, value }: Parameter, index: number): string {
  const type = typeof value === "string" ? `*${writeString(value)} | string` : `*${value} | int`;
  // The words come from the manifests. They must stay on this line, and must not read as a tag.
  return `${index === 0 ? "\n" : ""}// +usage=${usage.replace(/[^\w .-]+/g, " ")}\n${name}: ${type}\n`;
}

function writeObject(manifest: Manifest): string {
  const rank = (key: string): number =>
    leadingKeys.includes(key) ? leadingKeys.indexOf(key) : leadingKeys.length;
  const entries = Object.entries(manifest.object).sort(([a], [b]) => rank(a) - rank(b));
  return `{\n${entries.map(([key, value]) => `${writeField(manifest, [], key, value)}\n`).join("")}}`;
}

/** A struct of one field needs no braces: `metadata: name: "web"`. */
function writeField(manifest: Manifest, parent: JsonPath, key: string, value: Json): string {
  const path = [...parent, key];
  const [only, ...more] = isObject(value) ? Object.entries(value) : [];
  const written =
    only && more.length === 0 ? writeField(manifest, path, ...only) : writeValue(manifest, path, value);
  return `${writeLabel(key, namesInUse)}: ${written}`;
}

function writeValue(manifest: Manifest, path: JsonPath, value: Json): string {
  if (Array.isArray(value)) {
    const items = value.map((item, index) => writeValue(manifest, [...path, index], item));
    const inline = items.join(", ");
    const staysInline =
      value.every(isObject) || (inline.length <= longestInlineList && !inline.includes("\n"));
    return staysInline ? `[${inline}]` : `[\n${items.join(",\n")},\n]`;
  }
  if (isObject(value)) {
    const fields = Object.entries(value).map(([key, each]) => writeField(manifest, path, key, each));
    return fields.length > 0 ? `{\n${fields.join("\n")}\n}` : "{}";
  }
  return manifest.expressionAt(path) ?? (typeof value === "string" ? writeText(value) : stringifyJson(value));
}
