import { nearestTo } from "../../../base/spelling";
import { mergedFieldsNamed, mergedFields } from "../../../cue/scopes";
import { memberOf } from "../../../cue/shapes/members";
import type { Expr, Field } from "../../../cue/syntax/ast";
import { labelName } from "../../../cue/syntax/tree";
import { aliasedBy, isReferredTo } from "../../../vela/analysis/references";
import { isHidden } from "../../../vela/analysis/slots";
import type { Unit } from "../../../vela/analysis/unit";
import { cueExample } from "../example";
import { type Finding, replacing, type Rule } from "../rule";

export const missingKind: Rule = {
  code: "missing-kind",
  severity: "error",
  needsWholeText: true,
  summary: "A rendered object has no `kind`.",
  details: "KubeVela refuses to render an `output`, or an entry of `outputs`, that has no `kind`.",
  example: cueExample("component", 'output: {apiVersion: "v1", data: {}}'),

  *check(unit) {
    const { role, place, syntax } = unit;
    if (role !== "template" || (place !== "component" && place !== "policy" && place !== "trait")) return;
    const workloads = place === "trait" ? [] : mergedFieldsNamed(syntax, "output");
    const entries = mergedFieldsNamed(syntax, "outputs").flatMap(({ value }) => mergedFields(value));
    // A pattern, or a patch of the trait's own, may supply the kind.
    const isSupplied =
      entries.some(({ label }) => label.kind === "list") ||
      mergedFieldsNamed(syntax, "patchOutputs").length > 0;
    const isUnkeyed = entries.some(({ label }) => labelName(label) === "kind");
    for (const field of [...workloads, ...(isSupplied || isUnkeyed ? [] : entries)])
      yield* withoutKind(unit, field);
  },
};

function* withoutKind(unit: Unit, field: Field): Generator<Finding> {
  const { shapes } = unit;
  const { name, shape } = shapes.declaredBy(field);
  const isKnown =
    isWrittenOut(unit, field.value) && shape.every(({ kind, open }) => kind === "struct" && !open);
  const isRendered = field.marker !== "?" && !isHidden(field);
  if (!isKnown || !isRendered || name === "parameter" || memberOf(shape, "kind")) return;
  if (shapes.scopes.declarationsOf(field)[0] !== field) return;
  // An object of some kind has a capitalised word there, which tells a slip from a field such as `bind`.
  const slip = mergedFields(field.value).find(
    (each) =>
      nearestTo(labelName(each.label) ?? "", ["kind"]) &&
      /^"[A-Z]\w+"$/.test(unit.textOf(each.value)) &&
      !isReferredTo(unit, each),
  );
  yield {
    span: field.label,
    message: `${name} has no kind.`,
    fixes: slip ? [replacing(slip.label, "kind")] : [],
  };
}

/** In structs, or in helpers that are structs. Properties can bring fields that `parameter` does not declare. */
function isWrittenOut(unit: Unit, value: Expr): boolean {
  if (value.kind === "binary")
    return value.operator === "&" && isWrittenOut(unit, value.left) && isWrittenOut(unit, value.right);
  if (value.kind !== "identifier" || value.name === "parameter") return value.kind === "struct";
  const binding = unit.shapes.scopes.resolve(value);
  return (binding && aliasedBy(unit, binding))?.kind === "struct";
}
