import type { Binary, Node } from "../../../cue/syntax/ast";
import { walk } from "../../../cue/syntax/tree";
import { declaresParameter } from "../../../vela/analysis/parameter-fields";
import { isReference } from "../../../vela/analysis/references";
import type { Unit } from "../../../vela/analysis/unit";
import { cueExample } from "../example";
import { type Finding, replacing, type Rule } from "../rule";
import { isOptional } from "./unguarded-optional";

const literalKinds = ["string", "int", "float", "bool"];

export const unmarkedDefault: Rule = {
  code: "unmarked-default",
  severity: "warning",
  summary: "Of two alternatives, the one that is meant to be preferred has no `*`.",
  details:
    'CUE does not prefer the first. `tag: "latest" | string` is a required parameter, and `parameter.tag | "latest"` ' +
    "fails where the optional `tag` is set to anything else. Put a `*` before the first.",
  example: cueExample(
    "component",
    'output: {kind: "Note", text: parameter.text}\nparameter: text: "hello" | string',
  ),

  check(unit) {
    const findings: Finding[] = [];
    if (unit.role !== "template") return findings;
    walk(unit.syntax, (node, parent) => {
      if (node.kind !== "binary" || node.operator !== "|" || parent === undefined) return;
      const fact = faultOf(unit, node, parent);
      if (fact === undefined) return;
      const meant = `*${unit.textOf(node.left)}`;
      findings.push({
        span: node,
        message: `${fact} Write ${meant} to prefer it.`,
        fixes: [replacing(node.left, meant)],
      });
    });
    return findings;
  },
};

function faultOf(unit: Unit, { left, right }: Binary, parent: Node): string | undefined {
  const isWhole = parent.kind === "field" || parent.kind === "interpolation";
  if (isWhole && isReference(left) && isOptional(unit, left) && literalKinds.includes(right.kind))
    return `Where ${unit.textOf(left)} is set, CUE cannot choose between these.`;
  const isOwnType = literalKinds.includes(left.kind) && unit.textOf(right) === left.kind;
  if (!isOwnType || parent.kind !== "field" || parent.marker !== undefined) return undefined;
  const { declarations } = unit.shapes.declaredBy(parent);
  return declarations.length === 1 && declarations.every((each) => declaresParameter(unit, each))
    ? `${unit.textOf(left)} is no default, so this parameter is required.`
    : undefined;
}
