/** Comparisons in a step's `if` whose result is certain, because the two sides can never be equal. */
import type { MappedText } from "../../../base/mapped-text";
import { nearestTo } from "../../../base/spelling";
import type { Shapes } from "../../../cue/shapes/infer";
import { isEnum, literalsOf } from "../../../cue/shapes/shape";
import type { Expr } from "../../../cue/syntax/ast";
import { walk } from "../../../cue/syntax/tree";
import { isReference } from "../../../vela/analysis/references";
import { replacingIn } from "./expression";
import type { Remark } from "./rule";

export function idleComparisons(code: MappedText, shapes: Shapes): Remark[] {
  const remarks: (Remark | undefined)[] = [];
  walk(shapes.file, (node) => {
    if (node.kind === "binary" && (node.operator === "==" || node.operator === "!="))
      remarks.push(judge(code, shapes, node.left, node.right) ?? judge(code, shapes, node.right, node.left));
  });
  return remarks.filter((each) => each !== undefined);
}

function judge(code: MappedText, shapes: Shapes, read: Expr, literal: Expr): Remark | undefined {
  if (!isReference(read)) return undefined;
  const shape = shapes.of(read);
  const [name, written] = [read, literal].map(({ start, end }) => code.text.slice(start, end));
  const isAll = (kind: string): boolean => shape.length > 0 && shape.every((each) => each.kind === kind);
  const remark = (reason: string, meant?: string): Remark => ({
    location: code.locate(literal),
    severity: "warning",
    message: `${name} is never ${written}: ${reason}.${meant ? ` Did you mean ${meant}?` : ""}`,
    fixes: meant ? replacingIn(code, literal, meant) : [],
  });

  if (literal.kind === "bool" || literal.kind === "int")
    return isAll("string") ? remark("it is a string") : undefined;
  if (literal.kind !== "string") return undefined;
  const { value, bytes } = literal;
  if (isAll("bool")) return remark("it is a boolean", /^(true|false)$/.test(value) ? value : undefined);
  if (!isAll("string")) return undefined;
  if (bytes) return remark("in CUE, single quotes make bytes", JSON.stringify(value));
  const choices = literalsOf(shape).map(String);
  if (!isEnum(shape) || value === "" || choices.includes(value)) return undefined;
  const meant = nearestTo(value, choices);
  return remark(`it is one of ${choices.join(", ")}`, meant && JSON.stringify(meant));
}
