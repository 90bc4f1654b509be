import { nearestTo } from "../../../base/spelling";
import { mergedFieldsNamed, mergedFields } from "../../../cue/scopes";
import type { Field, Node } from "../../../cue/syntax/ast";
import { labelName } from "../../../cue/syntax/tree";
import { attributeOf } from "../../../vela/analysis/attributes";
import { blockNames } from "../../../vela/analysis/blocks";
import { usesOf } from "../../../vela/analysis/references";
import type { Unit } from "../../../vela/analysis/unit";
import { statusBlocks } from "../../../vela/model";
import { cueExample } from "../example";
import { type Finding, replacing, type Rule } from "../rule";

const movable = ["parameter", "output", "outputs", "patch", "patchOutputs"];

export const misplacedBlock: Rule = {
  code: "misplaced-block",
  severity: "warning",
  needsWholeText: true,
  summary: "A block stands where KubeVela does not look for it.",
  details:
    "KubeVela reads `parameter`, `output` and `outputs` at the top level of a component or policy, and " +
    "`parameter`, `outputs`, `patch` and `patchOutputs` at the top level of a trait. It ignores any other " +
    "field there, a misspelt one too. A block inside another, often after a misplaced brace, is just data. " +
    "Each entry of `outputs` needs a key, and status blocks belong in `attributes.status`. A trait whose " +
    "`stage` is `PostDispatch` runs after the workload is applied, so its `patch` is lost, although the preview " +
    "and `vela dry-run` show it. It takes effect only in a `deploy` step where another component's input " +
    "comes from this component's `outputs.<key>`. Its `patchOutputs` does take effect.",
  example: cueExample("trait", 'output: {apiVersion: "v1", kind: "ConfigMap"}'),

  *check(unit) {
    if (unit.role !== "template") return;
    yield* latePatches(unit);
    const expected = blockNames(unit);
    const absent = expected.filter(
      (block) => movable.includes(block) && mergedFieldsNamed(unit.syntax, block).length === 0,
    );
    for (const field of mergedFields(unit.syntax)) {
      const name = labelName(field.label) ?? "";
      if (expected.includes(name)) yield* nested(field, name, expected);
      // A field that others refer to is a helper, whatever its name.
      else if (usesOf(unit, field).length === 0) yield* ignored(unit, field, name, absent);
    }
  },
};

function latePatches({ definition, place, syntax }: Unit): Finding[] {
  if (place !== "trait" || !definition || attributeOf(definition, "stage") !== "PostDispatch") return [];
  const message =
    "A PostDispatch trait runs after the workload is applied, so this patch is lost. " +
    "Move it to a trait without that stage.";
  return mergedFieldsNamed(syntax, "patch").map(({ label }) => ({ span: label, message }));
}

function* ignored(unit: Unit, field: Field, name: string, absent: readonly string[]): Generator<Finding> {
  const span = field.label;
  const isStatus = (label: string): boolean =>
    statusBlocks.some((block) => block === label && block !== "details");
  const holdsStatus =
    name === "status" && mergedFields(field.value).some(({ label }) => isStatus(labelName(label) ?? ""));
  if (isStatus(name) || name === "isHealth" || holdsStatus) {
    yield {
      span,
      message: `KubeVela ignores ${name} in a template. Status blocks belong in attributes.status, or spec.status.`,
    };
  } else if (unit.place === "trait" && name === "output") {
    const key = JSON.stringify(unit.definition?.name);
    const message =
      "KubeVela ignores a trait's output. Put the object in outputs, under a key, or use patch to change the workload.";
    yield {
      span,
      message,
      fixes: mergedFieldsNamed(field.value, "kind").length > 0 ? [replacing(span, `outputs: ${key}`)] : [],
    };
  } else if (name.startsWith("patch") && movable.includes(name) && unit.place !== "workflow-step") {
    const reason = unit.place === "trait" ? ` in ${unit.environment.version}` : " here; only a trait patches";
    yield { span, message: `KubeVela ignores ${name}${reason}.` };
  } else if (!/^[_#]/.test(name)) {
    const meant = nearestTo(name, absent);
    if (meant)
      yield {
        span,
        message: `KubeVela ignores ${name}. Did you mean ${meant}?`,
        fixes: [replacing(span, meant)],
      };
  }
}

function* nested(block: Field, name: string, expected: readonly string[]): Generator<Finding> {
  if (!movable.includes(name)) return;
  const fields = mergedFields(block.value);
  if (
    name === "outputs" &&
    fields.some(({ label, value }) => labelName(label) === "kind" && value.kind === "string")
  ) {
    yield {
      span: block.label,
      spoils: block,
      severity: "error",
      message: "Each object in outputs needs a key: outputs: name: {…}",
    };
    return;
  }
  const isKeyed = name === "outputs" || name === "patchOutputs";
  for (const field of isKeyed ? [...fields, ...fields.flatMap(({ value }) => mergedFields(value))] : fields) {
    const inner = labelName(field.label) ?? "";
    if (
      !movable.includes(inner) ||
      !expected.includes(inner) ||
      !looksLikeBlock(field, inner, name, fields.includes(field))
    )
      continue;
    yield {
      span: field.label,
      spoils: field,
      message: `${inner} is inside ${name}, where it is just data. Move it to the top level of the template.`,
    };
  }
}

/** A parameter, or the key of an output, may honestly have a block's name. */
function looksLikeBlock({ value }: Field, inner: string, outer: string, isDirect: boolean): boolean {
  const isObject = (node: Node): boolean =>
    mergedFieldsNamed(node, "kind").some((kind) => kind.value.kind === "string");
  if (outer === "parameter")
    return inner === "output"
      ? isObject(value)
      : inner === "outputs" && mergedFields(value).some((each) => isObject(each.value));
  const isKey =
    isDirect && (outer === "outputs" ? isObject(value) : outer === "patchOutputs" && inner !== "parameter");
  return value.kind === "struct" && !isKey;
}
