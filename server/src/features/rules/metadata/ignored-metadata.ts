import { isHidden } from "../../../vela/analysis/slots";
import { type Fix, type Problem, problem } from "../../../base/problem";
import { encloses, type Location } from "../../../base/span";
import { nearestTo } from "../../../base/spelling";
import type { Decl, Node } from "../../../cue/syntax/ast";
import { identifiersIn, usesOf } from "../../../vela/analysis/references";
import type { Unit } from "../../../vela/analysis/unit";
import { attributeStructures } from "../../../vela/definition/attributes";
import { adviceOn, attributeNames, homeOf, renaming } from "../../../vela/definition/strays";
import {
  inside,
  type Setting,
  settingAt,
  straysIn,
  type Written,
  writtenMetadata,
} from "../../../vela/definition/written";
import type { CueForm, Definition } from "../../../vela/model";
import { templateFields } from "../../../vela/read/cue-form";
import { isAtLeast, type Version } from "../../../vela/version";
import { moveInto } from "../moves";
import type { Finding, Rule } from "../rule";

export const ignoredMetadata: Rule = {
  code: "ignored-metadata",
  severity: "warning",
  needsWholeText: true,
  summary: "KubeVela drops this part of a definition without a word.",
  details: `Beside \`type\`, the CUE form takes only \`description\`, \`alias\`, \`annotations\`, \`labels\` and \`attributes\`.
All else is ignored, even \`version\`: what the resource has in \`spec\` belongs in \`attributes\`. A \`let\`, an embedding or
a helper at the top of the file never reaches the template.

The API server prunes a field of \`spec\` that it does not know, whether it is misspelt, in the wrong case, or newer than
the chosen KubeVela version. Only a client that asks for strict validation, as a recent \`kubectl\` does, is refused.`,
  example: {
    "labelled.cue": `labelled: {
	type:    "trait"
	version: "1.2.0"
}
template: patch: metadata: labels: team: "shop"
`,
  },

  *check(unit) {
    const { definition } = unit;
    if (unit.role !== "metadata" || definition?.form.language !== "cue") return;
    yield* unit.syntax.decls.flatMap((decl) => discarded(decl, unit));
    yield* keysBesideType(unit, definition, definition.form);
  },

  *checkDefinition(definition, { version }) {
    const written = writtenMetadata(definition);
    if (definition.form.language === "yaml") yield* besideSpec(definition, written);
    yield* pruned(definition, written, version);
    yield* tooNew(definition, written, version);
  },
};

const cueKeys = ["type", "description", "alias", "annotations", "labels", "attributes"];

/** The attributes that older releases lack. */
const added = [
  { path: ["version"], release: "1.10" },
  { path: ["status", "details"], release: "1.10.4" },
  { path: ["scope"], release: "1.11" },
  { path: ["global"], release: "1.11" },
  { path: ["priority"], release: "1.11" },
];

/** Fields that the resources had through 1.8 at the latest. */
const former = ["schematic.helm", "schematic.kube", "skipRevisionAffect"];

function ignored(location: Location, message: string, fixes: readonly Fix[] = []): Problem {
  return { ...problem("warning", "ignored-metadata", location, message), fixes };
}

function discarded(decl: Decl, unit: Unit): Finding[] {
  if (decl.kind === "embedding" || decl.kind === "comprehension") {
    const span =
      decl.kind === "embedding"
        ? { start: decl.start, end: endOfLine(decl, unit) }
        : (decl.clauses[0] ?? decl);
    return [
      { span, message: "KubeVela keeps only the imports and fields at the top level, and drops this." },
    ];
  }
  if (decl.kind !== "let" && decl.kind !== "field") return [];
  const templates = templateFields(unit.syntax);
  const uses = usesOf(unit, decl);
  const inTemplate = uses.filter((use) => templates.some((template) => encloses(template, use)));
  const isHelper = decl.kind === "field" && isHidden(decl);
  if (decl.kind === "field" && !(isHelper && inTemplate.length > 0)) return [];

  const span = decl.kind === "let" ? decl.name : decl.label;
  const name = unit.textOf(span);
  const body = templates[0]?.value;
  const isMovable = body?.kind === "struct" && inTemplate.length > 0 && inTemplate.length === uses.length;
  const edits = isMovable ? moveInto(unit.code.text, decl, body) : undefined;
  const message =
    decl.kind === "let"
      ? `KubeVela drops a let at the top level, so nothing can see ${name}. Move it to where it is used.`
      : `The template is compiled on its own, and cannot see ${name}. Move it inside.`;
  const related = uses.map((use) => ({ span: use, message: "Used here" }));
  return [{ span, message, related, fixes: edits && [{ title: "Move into the template", edits }] }];
}

function* keysBesideType(unit: Unit, definition: Definition, form: CueForm): Iterable<Finding> {
  const { top } = writtenMetadata(definition);
  for (const setting of top) {
    const { key, field } = setting;
    // One that others refer to does its job.
    if (field === undefined || cueKeys.includes(key) || usesOf(unit, field).length > 0) continue;
    const home = key === "version" ? [] : homeOf(key, definition.kind);
    const meant = nearestTo(key, cueKeys) ?? (key === "spec" ? "attributes" : undefined);
    const attribute = nearestTo(key, attributeNames(definition.kind));
    // Status code in braces is then evaluated as metadata, and fails.
    const related = identifiersIn(unit)
      .filter((each) => ["context", "parameter"].includes(each.name) && encloses(field, each))
      .map((span) => ({ span, message: "Unknown in metadata" }));
    const found = (advice: string, fix?: Fix): Finding => ({
      span: field.label,
      related,
      message: `KubeVela ignores ${key} here. ${advice}`,
      fixes: fix && [fix],
    });
    if (home) {
      const fix = home.length === 0 ? intoAttributes(setting, top, form) : undefined;
      yield found(`It belongs in ${["attributes", ...home].join(".")}.`, fix);
    } else if (meant) yield found(`Did you mean ${meant}?`, renaming(setting, meant)[0]);
    else if (attribute) yield found(`Did you mean attributes.${attribute}?`);
    else yield found(`Beside type it reads only ${cueKeys.slice(1).join(", ")}.`);
  }
}

/** Status blocks in braces count only in the first `attributes` and `status`, which must therefore stay the first. */
function intoAttributes(
  { key, field }: Setting,
  top: readonly Setting[],
  { source }: CueForm,
): Fix | undefined {
  const attributes = inside(top, "attributes");
  if (field === undefined || settingAt(attributes, key)) return undefined;
  const first = settingAt(top, "attributes")?.field;
  const moved = first?.value.kind === "struct" ? moveInto(source.text, field, first.value) : undefined;
  const mayPrefix =
    first === undefined || (first.start < field.start ? key !== "status" : !settingAt(attributes, "status"));
  const prefixed = [{ span: { start: field.start, end: field.start }, text: "attributes: " }];
  const edits = moved ?? (mayPrefix ? prefixed : undefined);
  return edits && { title: "Move into attributes", edits };
}

function* besideSpec({ kind }: Definition, { top }: Written): Iterable<Problem> {
  for (const setting of top) {
    const { key, keyLocation, children } = setting;
    const isSpecStatus =
      key === "status" && children.some((child) => homeOf(child.key, kind)?.[0] === "status");
    const known = ["apiVersion", "kind", "metadata", "spec", "status"];
    if (known.includes(key) && !isSpecStatus) continue;
    const meant = isSpecStatus ? undefined : nearestTo(key, known);
    const home = homeOf(key, kind);
    const advice = home
      ? ` It belongs in ${["spec", ...home].join(".")}.`
      : meant
        ? ` Did you mean ${meant}?`
        : "";
    yield ignored(
      keyLocation,
      `The API server drops ${key} here.${advice}`,
      meant ? renaming(setting, meant) : [],
    );
  }
}

function* pruned({ form, kind }: Definition, { spec }: Written, version: Version): Iterable<Problem> {
  const root = form.language === "cue" ? "attributes" : "spec";
  for (const stray of straysIn(spec, attributeStructures[kind])) {
    const { key, keyLocation } = stray.setting;
    const path = [...stray.path, key].join(".");
    // The CUE form is refused for an unknown key, but only after a comparison that ignores case.
    const isRefused =
      form.language === "cue" && !stray.known.some((each) => each.toLowerCase() === key.toLowerCase());
    if (isRefused || (former.includes(path) && !isAtLeast(version, "1.9"))) continue;
    const { text, fixes } = former.includes(path)
      ? { text: "Only older releases of KubeVela have it.", fixes: [] }
      : adviceOn(stray, kind, root);
    yield ignored(keyLocation, `The API server drops ${root}.${path}. ${text}`, fixes);
  }
}

function* tooNew({ kind }: Definition, { spec }: Written, version: Version): Iterable<Problem> {
  for (const { path, release } of added) {
    const setting = settingAt(spec, ...path);
    if (setting === undefined || isAtLeast(version, release) || homeOf(path[0] ?? "", kind) === undefined)
      continue;
    yield ignored(
      setting.keyLocation,
      `KubeVela ${version} ignores ${path.join(".")}, which came with ${release}.`,
    );
  }
}

function endOfLine(node: Node, unit: Unit): number {
  return node.start + (unit.textOf(node).split(/\r?\n/)[0]?.length ?? 0);
}
