import { memberOf } from "../../../cue/shapes/members";
import type { Kind } from "../../../cue/shapes/shape";
import type { Node } from "../../../cue/syntax/ast";
import { ancestorsOf, isExposed, testedBy } from "../../../vela/analysis/guards";
import { isPartOfParameter } from "../../../vela/analysis/parameter-fields";
import {
  isReferredTo,
  outermost,
  pickedName,
  type Reference,
  referencesIn,
  trailOf,
} from "../../../vela/analysis/references";
import type { Unit } from "../../../vela/analysis/unit";
import { referenceType } from "../../../vela/built-in";
import { marginAt } from "../../margins";
import { cueExample } from "../example";
import { type CodeFix, replacing, type Rule } from "../rule";
import { shortCircuitOf } from "./no-short-circuit";

export const unguardedOptional: Rule = {
  code: "unguarded-optional",
  severity: "warning",
  summary: "An optional parameter is read without a guard.",
  details:
    "Where an Application leaves the property out, the read has no value and rendering fails; on that " +
    "Application this is an error. A default behind `?` does not help, because the field itself is absent. " +
    "Put the read under `if parameter.x != _|_`, or drop the `?` and give a default.",
  example: cueExample(
    "component",
    'output: {kind: "Note", zones: [for p in parameter.peers {p.zone}]}\nparameter: peers: [...{zone?: string}]',
  ),

  *check(unit) {
    // The controller fills in the objects of this type.
    if (unit.definition?.name === referenceType) return;
    for (const node of referencesIn(unit)) {
      const trail = isOptional(unit, node) ? trailOf(unit, node) : undefined;
      if (trail === undefined || !isExposed(unit, node, trail) || shortCircuitOf(unit, node, trail)) continue;
      if (trail.root === undefined && mayBeFiltered(unit, node)) continue;
      const text = unit.textOf(node);
      const test = mistakenTest(unit, node);
      if (test) {
        const guard = `${text} ${test.kind === "binary" ? test.operator : "!="} _|_`;
        const message = `${text} is optional, and this test fails wherever it is not set. To ask whether it is, write ${guard}.`;
        const fixes = test.kind === "binary" ? [replacing(test, guard)] : [];
        yield { span: node, message, fixes, spoils: test };
        continue;
      }
      const message = `${text} is optional, but is read without a guard. This fails wherever it is not set.`;
      yield { span: node, message, fixes: [...loopFix(unit, node, text), ...guardFix(unit, node, text)] };
    }
  },
};

/** A key of a map is not optional in this sense: its author does not know it by name. */
export function isOptional(unit: Unit, node: Reference): boolean {
  const { shapes } = unit;
  const name = node.kind === "identifier" ? undefined : pickedName(node);
  if (node.kind === "identifier" || name === undefined) return false;
  const holder = shapes.of(node.target);
  const named = memberOf(holder, name)?.declarations.filter(({ syntax }) => syntax?.label.kind !== "list");
  if (named === undefined || named.length === 0 || named.some(({ syntax }) => syntax?.marker !== "?"))
    return false;
  const root = trailOf(unit, node)?.root;
  return root === "parameter" || (root === undefined && isPartOfParameter(unit, holder));
}

/** As `if parameter.tag` or `parameter.tag != null`, which other languages take for a guard. */
function mistakenTest(unit: Unit, node: Reference): Node | undefined {
  const parent = unit.shapes.scopes.parentOf(node);
  const canBe = (wanted: Kind): boolean =>
    unit.shapes.of(node).some(({ kind }) => kind === wanted || kind === "any");
  if (parent?.kind === "if") return canBe("bool") ? undefined : node;
  const isComparison = parent?.kind === "binary" && parent.left === node && /^[!=]=$/.test(parent.operator);
  return isComparison && /^(null|nil|None)$/.test(unit.textOf(parent.right)) && !canBe("null")
    ? parent
    : undefined;
}

/** A computed list may hold just the entries that passed a test for this field. */
function mayBeFiltered(unit: Unit, node: Reference): boolean {
  const nameOf = (each: Reference): string | undefined =>
    each.kind === "identifier" ? undefined : pickedName(each);
  return referencesIn(unit).some(
    (each) => nameOf(each) === nameOf(node) && testedBy(unit.shapes.scopes.parentOf(each), "!=") === each,
  );
}

/** A clause of its own guards a loop in a list and in a struct alike, and moves nothing into another scope. */
function loopFix(unit: Unit, node: Reference, text: string): CodeFix[] {
  const source = outermost(unit, node);
  const loop = unit.shapes.scopes.parentOf(source);
  if (loop?.kind !== "for" || loop.source !== source) return [];
  const before = { start: loop.start, end: loop.start };
  return [replacing(before, `if ${text} != _|_ `, `Loop only if ${text} is given`)];
}

/** Certain only for `name: parameter.x`, where leaving the field out is what an absent value means. */
function guardFix(unit: Unit, node: Reference, text: string): CodeFix[] {
  const [field, holder] = ancestorsOf(unit, node);
  if (field?.kind !== "field" || field.value !== node || !hasBraces(holder)) return [];
  // Under an `if`, its siblings could no longer name the field.
  if (isReferredTo(unit, field)) return [];
  const indent = marginAt(unit.code.text, field.start);
  const step = indent.includes(" ") ? "  " : "\t";
  const guarded = `if ${text} != _|_ {\n${indent}${step}${unit.textOf(field)}\n${indent}}`;
  return field.doc.length > 0
    ? []
    : [{ title: `Set the field only if ${text} is given`, edits: [{ span: field, text: guarded }] }];
}

function hasBraces(node: Node | undefined): boolean {
  return node?.kind === "struct" && node.inside !== undefined;
}
