import { nearestTo } from "../../../base/spelling";
import { memberOf } from "../../../cue/shapes/members";
import type { Field } from "../../../cue/syntax/ast";
import { labelName } from "../../../cue/syntax/tree";
import type { Unit } from "../../../vela/analysis/unit";
import { cueExample } from "../example";
import { type Finding, replacing, type Rule } from "../rule";
import { blocksNamed, ownFields } from "./blocks";

export const missingKind: Rule = {
  code: "missing-kind",
  severity: "error",
  summary: "A rendered object has no `kind`.",
  details: "KubeVela refuses to render an `output`, or an entry of `outputs`, that has no `kind`.",
  example: cueExample("component", 'output: {apiVersion: "v1", data: {}}'),

  *check(unit) {
    const { role, place, syntax } = unit;
    if (role !== "template" || (place !== "component" && place !== "policy" && place !== "trait")) return;
    const workloads = place === "trait" ? [] : blocksNamed(syntax, "output");
    const entries = blocksNamed(syntax, "outputs").flatMap(({ value }) => ownFields(value));
    // A pattern, or a patch of the trait's own, may supply the kind.
    const isSupplied =
      entries.some(({ label }) => label.kind === "list") || blocksNamed(syntax, "patchOutputs").length > 0;
    const isUnkeyed = entries.some(({ label }) => labelName(label) === "kind");
    for (const field of [...workloads, ...(isSupplied || isUnkeyed ? [] : entries)])
      yield* withoutKind(unit, field);
  },
};

function* withoutKind({ shapes }: Unit, field: Field): Generator<Finding> {
  const { name, shape } = shapes.declaredBy(field);
  const isWrittenOut =
    field.value.kind === "struct" && shape.every(({ kind, open }) => kind === "struct" && !open);
  const isHidden = field.marker === "?" || (field.label.kind === "identifier" && /^[_#]/.test(name));
  if (!isWrittenOut || isHidden || name === "parameter" || memberOf(shape, "kind")) return;
  if (shapes.scopes.declarationsOf(field)[0] !== field) return;
  const slip = ownFields(field.value).find(({ label }) => nearestTo(labelName(label) ?? "", ["kind"]));
  yield {
    span: field.label,
    message: `${name} has no kind.`,
    fixes: slip ? [replacing(slip.label, "kind")] : [],
  };
}
