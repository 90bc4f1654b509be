/** What the webhook demands of a policy's template, beyond that it compiles. */
import { membersOf } from "../../../cue/shapes/members";
import { defaultOf, isConditional, type Member } from "../../../cue/shapes/shape";
import type { Expr } from "../../../cue/syntax/ast";
import { fieldsNamed } from "../../../cue/syntax/tree";
import { attributeOf } from "../../../vela/analysis/attributes";
import type { Unit } from "../../../vela/analysis/unit";
import { isAtLeast } from "../../../vela/version";
import { unboundUses } from "../bare-template";
import type { Finding } from "../rule";

export function* policyTemplateFaults(unit: Unit): Iterable<Finding> {
  const { definition, role, environment } = unit;
  if (definition?.kind !== "policy" || role !== "template" || !isAtLeast(environment.version, "1.11")) return;
  for (const { value } of fieldsNamed(unit.syntax.decls, "enabled")) {
    const message =
      "KubeVela takes only true, false and bool for enabled. To compute it, set config.enabled.";
    if (!isSpeltAsBoolean(value)) yield { span: value, message };
  }
  if (attributeOf(definition, "global") !== true) return;
  const [context] = unboundUses(unit, "context");
  if (context) {
    const message =
      "KubeVela refuses a global policy that reads context without declaring it. Add context: _.";
    yield { span: context, message };
  }
  // Hidden fields and definitions count too.
  for (const member of membersOf(unit.parameter?.shape ?? []).filter(lacksDefault)) {
    const span = member.declarations.find(({ source }) => source === unit.code)?.syntax?.label;
    const message = `No one gives a global policy properties, so KubeVela wants a default for ${member.name}.`;
    if (span) yield { span, message };
  }
}

function isSpeltAsBoolean(value: Expr): boolean {
  if (value.kind === "unary") return isSpeltAsBoolean(value.operand);
  if (value.kind === "binary")
    return value.operator === "|" && [value.left, value.right].every(isSpeltAsBoolean);
  return value.kind === "bool" || (value.kind === "identifier" && value.name === "bool");
}

/** To CUE an open list has a default: the empty one. */
function lacksDefault(member: Member): boolean {
  const { shape, declarations } = member;
  // Any other value of unknown shape may have a default.
  const isTop = declarations.every(
    ({ syntax }) => syntax?.value.kind === "identifier" && syntax.value.name === "_",
  );
  return (
    !isConditional(member) &&
    defaultOf(shape) === undefined &&
    (isTop || shape.every(({ kind }) => kind !== "any" && kind !== "list"))
  );
}
