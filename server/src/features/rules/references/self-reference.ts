import { encloses } from "../../../base/span";
import type { Field, Identifier } from "../../../cue/syntax/ast";
import { bareWordAround } from "../../../vela/analysis/bare-words";
import { absorbsFailure, ancestorsOf } from "../../../vela/analysis/guards";
import { identifiersIn, referencesIn, usesOf } from "../../../vela/analysis/references";
import type { Unit } from "../../../vela/analysis/unit";
import { cueExample } from "../example";
import { type CodeFix, replacing, type Rule } from "../rule";

export const selfReference: Rule = {
  code: "self-reference",
  severity: "error",
  summary: "A field refers to itself, as in `text: text`.",
  details:
    "A name means the nearest field of that name, which is the one being declared, not the one further out. " +
    "So the field gets no value from it. Quote the label, which takes it out of scope, or rename the outer " +
    "field. It is a warning where something else may still give the field a value.",
  example: cueExample("component", 'text: "hello"\noutput: {\n\tkind: "Note"\n\ttext: text\n}'),

  *check(unit) {
    if (unit.role === "metadata") return;
    const reported = new Set<Field>();
    for (const node of referencesIn(unit)) {
      const field = node.kind === "identifier" ? fieldDeclaredAs(unit, node) : undefined;
      if (node.kind !== "identifier" || field === undefined || reported.has(field)) continue;
      if (isPartOfText(unit, node)) continue;
      reported.add(field);
      const hasOuter = isDeclaredFurtherOut(unit, field, node.name);
      const others = unit.shapes.scopes.declarationsOf(field).length > 1;
      // Without a namesake, a field that looks at its other declarations may well mean to.
      if (!hasOuter && others) continue;
      const meant = hasOuter ? `, not the ${node.name} further out` : "";
      yield {
        span: { start: field.label.start, end: node.end },
        spoils: field,
        message: `${node.name} here is the field being declared${meant}, so it gives it no value.`,
        severity: others || unit.isStatus || mayBeUnified(unit, field) ? "warning" : "error",
        fixes: hasOuter ? quoteFix(unit, field, node.name) : [],
      };
    }
  },
};

/** The field that a name means, if the name stands in that field's own value and in no field inside it. */
function fieldDeclaredAs(unit: Unit, name: Identifier): Field | undefined {
  const { scopes } = unit.shapes;
  const binding = name.name.startsWith("#") ? undefined : scopes.resolve(name);
  if (binding?.kind !== "field") return undefined;
  const ancestors = ancestorsOf(unit, name);
  const index = ancestors.findIndex(({ kind }) => kind === "field");
  const field = ancestors[index];
  if (field?.kind !== "field" || !scopes.declarationsOf(binding.field).includes(field)) return undefined;
  // A struct may look at its own fields: `a: {b: 1, if a.b > 0 {…}}`.
  const between = ancestors.slice(0, index);
  const picksOwnField = between.some(({ kind }) => kind === "struct") && between[0]?.kind === "selector";
  return picksOwnField ||
    between.some((node) => absorbsFailure(node) && node.kind === "binary" && node.operator !== "|")
    ? undefined
    : field;
}

/** In `namespace: my-namespace` the quotes are missing, which the error about `my` says. */
function isPartOfText(unit: Unit, name: Identifier): boolean {
  const word = bareWordAround(unit, name);
  const isUnknown = (each: Identifier): boolean => unit.shapes.scopes.resolve(each) === undefined;
  return word !== undefined && identifiersIn(unit).some((each) => encloses(word, each) && isUnknown(each));
}

function isDeclaredFurtherOut(unit: Unit, field: Field, name: string): boolean {
  const holder = unit.shapes.scopes.parentOf(field);
  const outer = holder && unit.shapes.scopes.resolveFrom(holder, name);
  return outer !== undefined || (holder !== unit.syntax && (name === "context" || name === "parameter"));
}

/** Inside `#A & {…}` or a patch, the other side may have a value, and a hidden field may never be read. */
function mayBeUnified(unit: Unit, field: Field): boolean {
  return [field, ...ancestorsOf(unit, field)].some((node) => {
    if (node.kind === "field")
      return node.marker === "?" || /^[_#]|^patch(Outputs)?$/.test(unit.textOf(node.label));
    return (
      node.kind === "binary" ||
      (node.kind === "struct" && node.decls.some(({ kind }) => kind === "embedding"))
    );
  });
}

/** Certain only if nothing else means the inner field. */
function quoteFix(unit: Unit, field: Field, name: string): CodeFix[] {
  const usedElsewhere = usesOf(unit, field).some((use) => !encloses(field, use));
  return usedElsewhere || name.startsWith("_")
    ? []
    : [replacing(field.label, JSON.stringify(name), "Quote the label")];
}
