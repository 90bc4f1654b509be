import type { Binding } from "../../cue/scopes";
import type { Shapes } from "../../cue/shapes/infer";
import { type Declaration, isUnknown, type Member, type Shape } from "../../cue/shapes/shape";
import type { Field, Identifier, Node, StringLiteral } from "../../cue/syntax/ast";
import type { Hover } from "../hover";
import type { Cursor } from "../../vela/analysis/unit";
import { documentMember, documentValue } from "../parameters/documentation";

export function hoverInCode({ unit, path }: Cursor): Hover | undefined {
  const { code, shapes, parameter } = unit;
  const [parent, name] = path.slice(-2);
  if (!parent || (name?.kind !== "identifier" && name?.kind !== "string")) return undefined;
  const member = memberNamedBy(name, parent, shapes);
  const markdown = member
    ? parameter && documentParameter(member, parameter)
    : name.kind === "identifier" && documentVariable(name, parent, shapes);
  return markdown ? { span: code.locate(name).span, markdown } : undefined;
}

function memberNamedBy(name: Identifier | StringLiteral, parent: Node, shapes: Shapes): Member | undefined {
  if (parent.kind === "field" && parent.label === name) return shapes.declaredBy(parent);
  if (isMemberName(name, parent) && (parent.kind === "selector" || parent.kind === "index")) {
    return shapes.referredTo(parent);
  }
  return variableDeclaredBy(name, parent) ? undefined : shapes.referredTo(name);
}

function isMemberName(name: Node, parent: Node): boolean {
  if (parent.kind === "selector") return parent.member === name;
  return parent.kind === "index" && parent.index === name && name.kind === "string";
}

/** Other fields are left alone: `required` and `default` would mislead on a field of the output. */
function documentParameter(member: Member, parameter: Member): string | undefined {
  const isWhole = member.name === parameter.name && sharesSyntax(member, fieldsOf(parameter.declarations));
  if (isWhole) return documentValue(member.name, parameter.shape, "the properties of this definition");
  return sharesSyntax(member, fieldsBelow(parameter.shape)) ? documentMember(member) : undefined;
}

/** A declaration without syntax, such as a Terraform variable, can only have come from `parameter`. */
function sharesSyntax({ declarations }: Member, fields: ReadonlySet<Field | undefined>): boolean {
  return declarations.some(({ syntax }) => syntax === undefined || fields.has(syntax));
}

function fieldsOf(declarations: readonly Declaration[]): Set<Field | undefined> {
  return new Set(declarations.map(({ syntax }) => syntax));
}

/** The declarations at any depth of a shape, which may be recursive. */
function fieldsBelow(root: Shape): Set<Field | undefined> {
  const declarations: Declaration[] = [];
  // A set's iterator also visits what is added on the way.
  const shapes = new Set([root]);
  const seen = new Set<() => Shape>();
  for (const shape of shapes) {
    for (const { fields, patterns = [], elements = [] } of shape) {
      const own = [...(fields?.values() ?? []), patterns].flat();
      for (const each of own) declarations.push(each);
      for (const value of [...own.map((each) => each.value), ...elements]) {
        if (!seen.has(value)) shapes.add(value());
        seen.add(value);
      }
    }
  }
  return fieldsOf(declarations);
}

function documentVariable(name: Identifier, parent: Node, shapes: Shapes): string | undefined {
  if (isMemberName(name, parent)) return undefined;
  const binding = variableDeclaredBy(name, parent) ?? shapes.scopes.resolve(name);
  if (!binding || !("clause" in binding)) return undefined;
  const shape = shapes.ofBinding(binding);
  if (isUnknown(shape)) return undefined;
  return documentValue(name.name, shape, binding.kind === "let" ? "let" : "loop variable");
}

function variableDeclaredBy(name: Node, clause: Node): Binding | undefined {
  if (clause.kind === "let") return clause.name === name ? { kind: "let", clause } : undefined;
  if (clause.kind !== "for") return undefined;
  if (clause.key === name) return { kind: "loopKey", clause };
  return clause.value === name ? { kind: "loopValue", clause } : undefined;
}
