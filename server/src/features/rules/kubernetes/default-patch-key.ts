import { defaultOf } from "../../../cue/shapes/shape";
import type { Expr, Field } from "../../../cue/syntax/ast";
import { labelName } from "../../../cue/syntax/tree";
import { isReference } from "../../../vela/analysis/references";
import type { Unit } from "../../../vela/analysis/unit";
import { cueExample } from "../example";
import { type CodeFix, replacing, type Rule } from "../rule";
import { contentIn, elementsIn, guardsOf } from "./origins";
import { isMerged, keysOf, patchedIn } from "./patches";

export const defaultPatchKey: Rule = {
  code: "default-patch-key",
  severity: "warning",
  summary: "The field that `+patchKey` names takes its value from a default.",
  details: `KubeVela matches elements by the literal text of their key. A parameter that was left unset is still \
\`*"cache" | string\` at that point, which is no literal, so KubeVela gives up on the key and unifies the lists \
by position. The default then yields to the name that is already there: the new element is silently fused with \
an old one.

Make the default final by computing with it: \`"\\(parameter.name)"\`, or \`parameter.port + 0\`.`,
  example: cueExample(
    "trait",
    `
patch: spec: template: spec: {
	// +patchKey=name
	volumes: [{name: parameter.name, emptyDir: {}}]
}
parameter: name: *"cache" | string`,
    'appliesToWorkloads: ["deployments.apps"]',
  ),

  *check(unit) {
    for (const patched of patchedIn(unit)) {
      const { key, lists, strategy, name = "the list" } = patched;
      if (key === undefined || strategy === "replace" || !isMerged(unit, patched)) continue;
      for (const element of lists.flatMap(elementsIn)) {
        for (const { value } of keysOf(key).flatMap((path) => keyFields(unit, element, path))) {
          const shape = unit.shapes.of(value);
          const fallback = defaultOf(shape);
          if (fallback === undefined || shape.length < 2 || !keepsDefault(unit, value)) continue;
          yield {
            span: value,
            message: `+patchKey=${key.value} cannot match on a default. While this is left at ${fallback}, KubeVela merges ${name} by position and fuses this element with any that is already there.`,
            fixes: settling(unit, value),
          };
        }
      }
    }
  },
};

/** Of several declarations that hold together, another may settle the value. */
function keyFields(unit: Unit, element: Expr, path: readonly string[]): Field[] {
  let fields: Field[] = [];
  for (const [index, name] of path.entries()) {
    const values = index === 0 ? [element] : fields.map(({ value }) => value);
    fields = contentIn(unit, values).fields.filter(({ label }) => labelName(label) === name);
  }
  const guardCount = guardsOf(unit, element).length;
  return fields.length === 1 || fields.every((field) => guardsOf(unit, field).length > guardCount)
    ? fields
    : [];
}

/**
 * Whether the default is written here or in `parameter`. One that a helper declares may be filled where the
 * helper is used, and one that a condition tests may never get this far.
 */
function keepsDefault(unit: Unit, value: Expr, visited = new Set<Expr>()): boolean {
  if (visited.has(value)) return false;
  visited.add(value);
  if (value.kind === "parenthesised") return keepsDefault(unit, value.value, visited);
  if (value.kind === "binary") return visited.size === 1;
  const isTested = (guard: Expr): boolean =>
    guard.kind === "binary" &&
    (isTested(guard.left) ||
      isTested(guard.right) ||
      (guard.right.kind !== "bottom" &&
        [guard.left, guard.right].some((side) => unit.textOf(side) === unit.textOf(value))));
  if (guardsOf(unit, value).some(isTested)) return false;
  if (value.kind === "selector" || value.kind === "index") return keepsDefault(unit, value.target, visited);
  if (value.kind !== "identifier") return false;
  if (value.name === "parameter") return true;

  const binding = unit.shapes.scopes.resolve(value);
  if (binding?.kind === "let") return keepsDefault(unit, binding.clause.value, visited);
  if (binding?.kind === "loopValue") return keepsDefault(unit, binding.clause.source, visited);
  const fields = binding?.kind === "field" ? unit.shapes.scopes.declarationsOf(binding.field) : [];
  return fields.length === 1 && fields.every((field) => keepsDefault(unit, field.value, visited));
}

function settling(unit: Unit, value: Expr): CodeFix[] {
  if (!isReference(value)) return [];
  const shape = unit.shapes.of(value);
  if (shape.every(({ kind }) => kind === "string")) return [replacing(value, `"\\(${unit.textOf(value)})"`)];
  return shape.every(({ kind }) => kind === "int") ? [replacing(value, `${unit.textOf(value)} + 0`)] : [];
}
