import type { MappedText } from "../../base/mapped-text";
import { type Problem, problem } from "../../base/problem";
import type { Span } from "../../base/span";
import { nearestTo } from "../../base/spelling";
import type { Decl, Field, SourceFile, StructLiteral } from "../../cue/syntax/ast";
import { parseCue } from "../../cue/syntax/parser";
import { stringContent } from "../../cue/syntax/strings";
import { fieldsNamed, labelName } from "../../cue/syntax/tree";
import {
  type CueForm,
  type Definition,
  type DefinitionKind,
  definitionKinds,
  type StatusBlock,
  statusBlocks,
  type VelaFile,
} from "../model";
import { declaredRevision, revisionAnnotation } from "../revision";

export function readCueFile(source: MappedText): VelaFile {
  const syntax = parseCue(source.text);
  const definition = readDefinition(source, syntax);
  const [definitions, problems] = definition ? [[definition], []] : [[], misspeltTypes(source, syntax)];
  return { source, language: "cue", definitions, applications: [], referables: [], problems };
}

/** With such a slip the file is no definition, and would otherwise pass in silence. */
function misspeltTypes(source: MappedText, syntax: SourceFile): Problem[] {
  if (templateFields(syntax).length === 0) return [];
  const type = fieldAt(metadataFields(syntax), "type")?.value;
  if (type === undefined) return misspeltLabel(source, syntax);
  const isQuoted = type.kind === "string";
  const written = isQuoted ? type.value : source.text.slice(type.start, type.end);
  const meant = definitionKinds.find((kind) => kind === written) ?? nearestTo(written, definitionKinds);
  if (meant === undefined) return [];
  const text = JSON.stringify(meant);
  const message = isQuoted
    ? `This is no type of definition. Did you mean ${meant}?`
    : `A type needs quotes: ${text}.`;
  const fixes = [{ title: `Change to ${text}`, edits: [{ span: source.locate(type).span, text }] }];
  return [{ ...problem("error", "invalid-metadata", source.locate(type), message), fixes }];
}

function misspeltLabel(source: MappedText, syntax: SourceFile): Problem[] {
  const decls = metadataFields(syntax).flatMap(({ value }) => (value.kind === "struct" ? value.decls : []));
  const slip = decls
    .filter((decl) => decl.kind === "field")
    .find(
      ({ label, value }) =>
        nearestTo(labelName(label) ?? "", ["type"]) &&
        value.kind === "string" &&
        definitionKinds.some((kind) => kind === value.value),
    );
  const message = "A definition needs this field to be named type.";
  return slip ? [problem("error", "invalid-metadata", source.locate(slip.label), message)] : [];
}

/** All that needs no more than the field with the metadata. */
export type Heading = Omit<Definition, "template" | "status" | "form"> & { readonly form: CueForm };

function readDefinition(source: MappedText, syntax: SourceFile): Definition | undefined {
  const heading = readHeading(source, syntax);
  return heading && { ...heading, template: readTemplate(heading.form), status: readStatus(heading.form) };
}

export function readHeading(source: MappedText, syntax: SourceFile): Heading | undefined {
  for (const metadata of metadataFields(syntax)) {
    const kind = kindOf(metadata);
    const name = labelName(metadata.label);
    if (kind === undefined || name === undefined) continue;
    const location = source.locate(metadata.label);
    const revision = declaredRevision(
      textIn(metadata, "attributes", "version"),
      textIn(metadata, "annotations", revisionAnnotation),
    );
    const form: CueForm = { language: "cue", source, syntax, metadata };
    return { type: "definition", kind, name, location, revision, form };
  }
  return undefined;
}

export function readStatus(form: CueForm): Definition["status"] {
  const status: Definition["status"] = {};
  for (const block of statusBlocks) {
    const field = statusField(form, block);
    const code = field && readStatusBlock(form.source, field);
    if (code) status[block] = code;
  }
  return status;
}

function kindOf(metadata: Field): DefinitionKind | undefined {
  const type = textIn(metadata, "type");
  return definitionKinds.find((kind) => kind === type);
}

function textIn(metadata: Field, ...path: readonly string[]): string | undefined {
  const value = fieldAt([metadata], ...path)?.value;
  return value?.kind === "string" ? value.value : undefined;
}

/** Only the unquoted label counts. */
function isTemplate(decl: Decl): decl is Field {
  return decl.kind === "field" && decl.label.kind === "identifier" && decl.label.name === "template";
}

export function templateFields(syntax: SourceFile): Field[] {
  return syntax.decls.filter(isTemplate);
}

/** KubeVela takes every other top-level field for metadata. */
export function metadataFields(syntax: SourceFile): Field[] {
  return syntax.decls.filter((decl) => decl.kind === "field").filter((field): boolean => !isTemplate(field));
}

/** The first field at a path of labels inside any of `fields`. */
export function fieldAt(fields: readonly Field[], ...path: readonly string[]): Field | undefined {
  for (const name of path) {
    fields = fields.flatMap(({ value }) => (value.kind === "struct" ? fieldsNamed(value.decls, name) : []));
  }
  return fields[0];
}

export function statusField(form: CueForm, block: StatusBlock): Field | undefined {
  return fieldAt(metadataFields(form.syntax), "attributes", "status", block);
}

function readStatusBlock(source: MappedText, { value }: Field): MappedText | undefined {
  if (value.kind === "struct") return source.slice(bodyOf(value));
  if (value.kind !== "string") return undefined;
  return stringContent(source, value);
}

export function readTemplate({ source, syntax }: CueForm): MappedText | undefined {
  const bodies = templateFields(syntax).flatMap(({ value }) =>
    value.kind === "struct" ? [bodyOf(value)] : [],
  );
  return bodies.length > 0 ? templateOf({ source, syntax }, bodies) : undefined;
}

export function templateOf(
  { source, syntax }: Pick<CueForm, "source" | "syntax">,
  bodies: readonly Span[],
): MappedText {
  const imports = syntax.decls.filter((decl) => decl.kind === "import");
  return source.assemble([...imports, ...bodies].flatMap((span) => [span, "\n"]));
}

function bodyOf(struct: StructLiteral): Span {
  return struct.inside ?? struct;
}
