/** Turns a definition's CUE form into its resource, as `vela def render` does. */
import { type JsonObject, type JsonPath, objectAt, parseJson, stringAt, withValueAt } from "../../base/json";
import { type Outcome, type Problem, problem } from "../../base/problem";
import { encloses, type Location, type Span } from "../../base/span";
import { byteOffsetOf, Code } from "../../cue/engine/code";
import type { Cue, Failable, Operations, Part } from "../../cue/engine/engine";
import type { Evaluator } from "../../cue/engine/evaluator";
import { faultProblem, faultsOf } from "../../cue/engine/faults";
import { excessProblem, parseErrors, syntaxProblems } from "../../cue/engine/syntax-errors";
import type { Field } from "../../cue/syntax/ast";
import { type CueForm, type Definition, type Resource, resourceKinds, statusBlocks } from "../model";
import { fieldAt, metadataFields, statusField, templateFields } from "../read/cue-form";
import { mismatches } from "../structure";
import { aliasKey, attributeStructures, descriptionKey, metadataStructure, storedKey } from "./attributes";
import { formatsOnlyLayout, frameOf } from "./layout-only";
import { brokenByStoring } from "./reformatting";
import { statusProblems, structAsString, withAttributes } from "./status-fields";
import type { Stored } from "./stored";
import { adviceOn } from "./strays";
import { type Stray, straysIn, writtenMetadata } from "./written";

/** The code of a CUE file, as it is stored. */
interface Texts {
  readonly template: Code;
  /** Of the status blocks that are structs. */
  readonly structTexts: readonly string[];
  /** Only then does the resource get the template, so that no other can reach a cluster. */
  readonly isFormatted: boolean;
}

export async function storeCueForm(
  evaluator: Evaluator,
  definition: Definition,
  form: CueForm,
): Promise<Outcome<Stored>> {
  const excess = excessProblem(form.source, form.syntax);
  if (excess) return { problems: [excess] };
  const formatted = await evaluator.run(formatParts, {
    name: "source",
    text: form.source.text,
    parts: partsOf(form),
  });
  if (formatted.texts === undefined)
    return { problems: syntaxProblems(formatted.errors, Code.of(form.source)) };
  const [imports = "", body = "", ...structTexts] = formatted.texts;

  const layout = layoutProblems(definition, form);
  if (definition.template === undefined || layout.length > 0) return { problems: layout };
  const template = Code.of(definition.template).rewritten(`${imports.trim()}\n${body.trim()}\n`.trimStart());
  const broken = await brokenByStoring(evaluator, definition.template.text, template);
  if (broken.length > 0) return { problems: broken };
  return storeWith(evaluator, definition, form, { template, structTexts, isFormatted: true });
}

/** There is no answer unless the code evaluates the same without being formatted. */
export async function storeUnformatted(
  evaluator: Evaluator,
  definition: Definition,
  form: CueForm,
): Promise<Outcome<Stored> | undefined> {
  const isPlain = statusStructs(form).length === 0 && layoutProblems(definition, form).length === 0;
  const { template } = definition;
  if (!isPlain || template === undefined || !formatsOnlyLayout(form, template.text)) return undefined;
  if ((await parseErrors(evaluator, frameOf(form))).length > 0) return undefined;
  return storeWith(evaluator, definition, form, {
    template: Code.of(template),
    structTexts: [],
    isFormatted: false,
  });
}

async function storeWith(
  evaluator: Evaluator,
  definition: Definition,
  form: CueForm,
  { template, structTexts, isFormatted }: Texts,
): Promise<Outcome<Stored>> {
  const structs = statusStructs(form);
  const metadata = await readMetadata(evaluator, definition, form, structs);
  const problems = [...metadata.problems];
  let resource = resourceOf(definition, metadata.value ?? {}, isFormatted ? template.text : "");
  const status: Stored["status"] = {};
  for (const block of statusBlocks) {
    const field = statusField(form, block);
    if (field === undefined) continue;
    const written = structTexts[structs.indexOf(field)];
    const text =
      written === undefined ? stringAt(resource, "spec", "status", block) : structAsString(written);
    const stored = text === undefined ? undefined : withAttributes(text, field, form);
    const source = definition.status[block];
    if (stored !== undefined) resource = withValueAt(resource, ["spec", "status", block], stored) as Resource;
    if (stored && source) status[block] = Code.of(source).rewritten(stored);
    problems.push(...(await statusProblems(evaluator, definition, form, block, field)));
  }
  return { value: { definition, resource, template, status }, problems };
}

function formatParts(
  cue: Cue,
  args: Parameters<Operations["formatParts"]>[0],
): Promise<ReturnType<Operations["formatParts"]>> {
  return cue("formatParts", args);
}

function statusStructs(form: CueForm): Field[] {
  return statusBlocks
    .flatMap((block) => statusField(form, block) ?? [])
    .filter(({ value }) => value.kind === "struct");
}

function partsOf(form: CueForm): Part[] {
  const { source, syntax } = form;
  const offsets = (spans: readonly Span[]): number[] =>
    spans.map((span) => byteOffsetOf(source.text, span.start));
  return [
    {
      take: "decls",
      offsets: offsets(syntax.decls.filter((decl) => decl.kind === "import")),
      simplify: true,
    },
    { take: "bodies", offsets: offsets(templateFields(syntax).map((field) => field.value)), simplify: true },
    ...statusStructs(form).map((field): Part => ({ take: "struct", offsets: offsets([field.value]) })),
  ];
}

function invalid(location: Location, message: string): Problem {
  return problem("error", "invalid-metadata", location, message);
}

function layoutProblems(definition: Definition, { source, syntax }: CueForm): Problem[] {
  const templates = templateFields(syntax);
  const misshapen = templates.find((field) => field.value.kind !== "struct");
  if (misshapen)
    return [invalid(source.locate(misshapen.label), "template must be a struct literal: template: {…}")];
  if (templates.some(({ value }) => value.kind === "struct" && value.decls.length > 0)) return [];
  const location = templates[0] ? source.locate(templates[0].label) : definition.location;
  return [invalid(location, "A definition needs a template with at least one field.")];
}

/** Evaluates the metadata on its own: it sees neither the template nor the imports. */
async function readMetadata(
  evaluator: Evaluator,
  definition: Definition,
  form: CueForm,
  structs: readonly Field[],
): Promise<Outcome<JsonObject>> {
  const fields = metadataFields(form.syntax);
  const strays = straysIn(writtenMetadata(definition).spec, attributeStructures[definition.kind]);
  // Under a misspelt key stands what was meant as status code, whose references would only fail as well.
  const misspelt = strays.flatMap(({ setting: { field } }) =>
    field?.value.kind === "struct" ? [field] : [],
  );
  const blanked = [
    ...structs.map(({ value }) => ({ start: value.start, end: value.end, text: '""' })),
    ...misspelt.map(({ value }) => ({ start: value.start, end: value.end, text: "{}" })),
  ].sort((a, b) => a.start - b.start);
  const code = Code.of(form.source.assemble(fields.flatMap((field) => withBlanks(field, blanked))));
  const { errors, names, metadata } = await evaluator.run(evaluateMetadata, {
    text: code.text,
    name: definition.name,
  });

  const problems = faultsOf(errors, "metadata").map((fault) =>
    faultProblem("invalid-metadata", fault, code, definition.location),
  );
  for (const name of names.filter((each) => each !== definition.name)) {
    const label = fields.find(
      (field) => form.source.text.slice(field.label.start, field.label.end).replaceAll('"', "") === name,
    )?.label;
    const message = `KubeVela takes ${name} for a second definition. Only the metadata and template may stand at the top level.`;
    problems.push(invalid(label ? form.source.locate(label) : definition.location, message));
  }
  for (const { path, message, unknownField } of mismatches(metadata, metadataStructure(definition.kind))) {
    const keys = path.filter((step) => typeof step === "string").join(".");
    const stray = strays.find((each) => ["attributes", ...each.path, each.setting.key].join(".") === keys);
    problems.push(
      unknownField && stray
        ? strayProblem(stray, definition)
        : invalid(locateMetadata(form, path) ?? definition.location, message),
    );
  }
  return { value: metadata, problems };
}

function strayProblem(stray: Stray, { kind }: Definition): Problem {
  const { key, keyLocation } = stray.setting;
  const { text, fixes } = adviceOn(stray, kind, "attributes");
  const parent = ["attributes", ...stray.path].join(".");
  return { ...invalid(keyLocation, `${parent} has no field ${JSON.stringify(key)}. ${text}`), fixes };
}

function withBlanks(field: Field, blanked: readonly (Span & { text: string })[]): (Span | string)[] {
  const parts: (Span | string)[] = [];
  let start = field.start;
  for (const blank of blanked.filter((span) => encloses(field, span))) {
    parts.push({ start, end: blank.start }, blank.text);
    start = blank.end;
  }
  return [...parts, { start, end: field.end }, "\n"];
}

async function evaluateMetadata(
  cue: Cue,
  { text, name }: { text: string; name: string },
): Promise<Failable & { names: string[]; metadata: JsonObject }> {
  const { value, errors } = await cue("compile", { name: "metadata", text });
  if (value === undefined) return { errors, names: [], metadata: {} };
  if (errors.length > 0) return { ...(await cue("validate", { value })), names: [], metadata: {} };

  const names = (await cue("fields", { value })).fields.map((field) => field.name);
  const metadata: JsonObject = {};
  const incomplete = [];
  for (const key of ["description", "alias", "annotations", "labels", "attributes"]) {
    const field = await cue("lookup", { value, path: [name, key] });
    if (field.value === undefined) continue;
    const { json } = await cue("marshal", { value: field.value });
    if (json === undefined)
      incomplete.push(...(await cue("validate", { value: field.value, concrete: true })).errors);
    else metadata[key] = parseJson(json);
  }
  return { errors: incomplete, names, metadata };
}

function locateMetadata(form: CueForm, path: JsonPath): Location | undefined {
  if (path.length === 0) return undefined;
  const field = fieldAt(metadataFields(form.syntax), ...path.map(String));
  return field ? form.source.locate(field.label) : locateMetadata(form, path.slice(0, -1));
}

function resourceOf(definition: Definition, metadata: JsonObject, template: string): Resource {
  const prefixed = (key: string): JsonObject =>
    Object.fromEntries(
      Object.entries(objectAt(metadata, key) ?? {}).map(([name, text]) => [storedKey(name), text]),
    );
  const annotations = prefixed("annotations");
  if (metadata.description !== undefined) annotations[descriptionKey] = metadata.description;
  if (metadata.alias !== undefined) annotations[aliasKey] = metadata.alias;
  return {
    apiVersion: "core.oam.dev/v1beta1",
    kind: resourceKinds[definition.kind],
    metadata: { name: definition.name, annotations, labels: prefixed("labels") },
    spec: withValueAt(objectAt(metadata, "attributes"), ["schematic", "cue", "template"], template),
  };
}
