import { type Span, touches } from "../../base/span";
import type { Binding } from "../../cue/scopes";
import { memberOf } from "../../cue/shapes/members";
import { isUnknown, type Member } from "../../cue/shapes/shape";
import { standardPackages } from "../../cue/stdlib";
import type { Field, Identifier, Node, Selector } from "../../cue/syntax/ast";
import { labelName } from "../../cue/syntax/tree";
import { expectedShape } from "../../vela/analysis/expected";
import { packageMember, packageShape, packagesNamedBy } from "../../vela/analysis/imports";
import { isHidden } from "../../vela/analysis/slots";
import type { Cursor, Unit } from "../../vela/analysis/unit";
import { isBesideCueExtension } from "../explain/beside";
import type { Explanation } from "../explain/explanation";
import { explainField, explainLabel, explainVariable, isParameter, isPlainField } from "../explain/fields";
import { explainPackage, explainPackageMember } from "../explain/packages";
import { explainPredeclared } from "../explain/standard";
import { documentStrategy, documentTag, readsTags } from "../explain/tags";
import type { Hover } from "../hover";
import { listsField } from "../shapes";

export function hoverInCode(cursor: Cursor): Hover | undefined {
  const { unit, offset } = cursor;
  const comment = unit.syntax.comments.find((each) => each.start < offset && offset <= each.end);
  const found = comment ? onTag(cursor, comment) : onName(cursor);
  return found && { ...found, span: unit.locate(found.span).span };
}

function onTag({ unit, offset }: Cursor, comment: Span): Hover | undefined {
  const [, lead = "", name = "", value = ""] =
    /^(\/\/\s*)(\+\w+)(?:=(\w+))?/.exec(unit.textOf(comment)) ?? [];
  const markdown = documentTag(name);
  if (markdown === undefined || !readsTags(unit)) return undefined;
  const span = { start: comment.start + lead.length, end: comment.start + lead.length + name.length };
  if (touches(span, offset)) return { span, markdown };
  const valueSpan = { start: span.end + 1, end: span.end + 1 + value.length };
  const isOnStrategy = name === "+patchStrategy" && value !== "" && touches(valueSpan, offset);
  return isOnStrategy ? { span: valueSpan, markdown: documentStrategy(value) } : undefined;
}

function onName({ unit, path }: Cursor): Hover | undefined {
  const [parent, name] = path.slice(-2);
  if (!parent || (name?.kind !== "identifier" && name?.kind !== "string")) return undefined;
  const explanation = explain(unit, name, parent);
  return explanation && { span: name, markdown: explanation.document() };
}

function explain(unit: Unit, name: Node, parent: Node): Explanation | undefined {
  if (parent.kind === "package") return undefined;
  if (parent.kind === "importSpec") return onPackage(unit, parent.path.value);
  if (parent.kind === "field" && parent.value !== name) return onLabel(unit, parent);
  if (parent.kind === "selector" && parent.member === name) return onSelector(unit, parent);
  if (name.kind === "identifier") return onIdentifier(unit, name, parent);
  const isKey = parent.kind === "index" && parent.index === name;
  return isKey ? onField(unit, unit.shapes.referredTo(parent)) : undefined;
}

/** A label that nobody expects says all there is to say of itself, unless it names something for reuse. */
function onLabel(unit: Unit, field: Field): Explanation | undefined {
  const declared = unit.shapes.declaredBy(field);
  if (isParameter(unit, declared) || isHidden(field)) return onField(unit, declared);
  const name = labelName(field.label) ?? "";
  const struct = expectedShape(unit, field);
  const expected = listsField(struct, name) ? memberOf(struct, name) : undefined;
  return expected && !isTheirs(unit, expected) ? explainLabel(unit, field, expected) : undefined;
}

function onSelector(unit: Unit, selector: Selector): Explanation | undefined {
  for (const path of packagesNamedBy(unit, selector.target)) {
    const member = packageMember(unit, path, labelName(selector.member) ?? "");
    if (member === undefined) continue;
    return isTheirPackage(unit, path)
      ? undefined
      : explainPackageMember(unit, path, unit.textOf(selector.target), member);
  }
  return onField(unit, unit.shapes.referredTo(selector));
}

function onIdentifier(unit: Unit, name: Identifier, parent: Node): Explanation | undefined {
  const { shapes } = unit;
  const binding = variableDeclaredBy(name, parent) ?? shapes.scopes.resolve(name);
  if (binding?.kind === "import") return onPackage(unit, binding.spec.path.value);
  if (binding && binding.kind !== "field")
    return isUnknown(shapes.ofBinding(binding)) ? undefined : explainVariable(unit, name.name, binding);
  const member = shapes.referredTo(name);
  if (member) return onField(unit, member);
  return isBesideCueExtension(unit) ? undefined : explainPredeclared(name.name);
}

function onField(unit: Unit, member: Member | undefined): Explanation | undefined {
  return member && !isTheirs(unit, member) ? explainField(unit, member) : undefined;
}

function onPackage(unit: Unit, path: string): Explanation | undefined {
  return packageShape(unit, path) && !isTheirPackage(unit, path) ? explainPackage(unit, path) : undefined;
}

function isTheirs(unit: Unit, member: Member): boolean {
  return isBesideCueExtension(unit) && isPlainField(unit, member);
}

function isTheirPackage(unit: Unit, path: string): boolean {
  return isBesideCueExtension(unit) && standardPackages().has(path);
}

function variableDeclaredBy(name: Node, clause: Node): Binding | undefined {
  if (clause.kind === "let") return clause.name === name ? { kind: "let", clause } : undefined;
  if (clause.kind !== "for") return undefined;
  if (clause.key === name) return { kind: "loopKey", clause };
  return clause.value === name ? { kind: "loopValue", clause } : undefined;
}
