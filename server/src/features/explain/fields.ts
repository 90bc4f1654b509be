/** Explains fields and variables. */
import { declaresParameter, identityOf } from "../../vela/analysis/parameter-fields";
import type { Binding } from "../../cue/scopes";
import { typeText } from "../../cue/shapes/describe";
import type { Member } from "../../cue/shapes/shape";
import type { Node } from "../../cue/syntax/ast";
import { labelName } from "../../cue/syntax/tree";
import type { Unit } from "../../vela/analysis/unit";
import { documentMember, documentValue, summaryOf } from "../parameters/documentation";
import type { Explanation } from "./explanation";

/** A field that the code reads. Only a parameter is called required: of any other that would mislead. */
export function explainField(unit: Unit, member: Member): Explanation {
  const { name, shape, declarations } = member;
  if (isAllParameters(unit, member)) {
    const document = (): string =>
      documentValue(name, shape, `the properties of this ${unit.role === "addon" ? "addon" : "definition"}`);
    return { kind: "variable", detail: typeText(shape), document };
  }
  if (isParameter(unit, member)) return explainInput(member);
  const isDefinition = /^_?#/.test(name) && declarations.some(({ hidden }) => hidden);
  const note = isDefinition
    ? "definition"
    : declarations.every(({ optional }) => optional)
      ? "may be absent"
      : "field";
  return {
    kind: isDefinition ? "definition" : "field",
    detail: typeText(shape),
    document: () => documentMember(member, note),
  };
}

/** A field that is expected of the struct at `node`. A patch need not repeat what is required. */
export function explainLabel(unit: Unit, node: Node, member: Member): Explanation {
  if (!isInPatch(unit, node)) return explainInput(member);
  return { kind: "field", detail: typeText(member.shape), document: () => documentMember(member, "field") };
}

export function explainVariable({ shapes }: Unit, name: string, binding: Binding): Explanation {
  const shape = shapes.ofBinding(binding);
  const role = binding.kind === "let" ? "let" : "clause" in binding ? "loop variable" : "alias";
  return { kind: "variable", detail: typeText(shape), document: () => documentValue(name, shape, role) };
}

function explainInput(member: Member): Explanation {
  return { kind: "field", detail: summaryOf(member), document: () => documentMember(member) };
}

function isInPatch({ place, syntax }: Unit, { start, end }: Node): boolean {
  const block = syntax.decls.find((decl) => decl.start < start && end <= decl.end);
  const name = block?.kind === "field" ? labelName(block.label) : undefined;
  return place === "trait" && (name === "patch" || name === "patchOutputs");
}

/** Whether the syntax of the unit alone tells all there is to say of a field. */
export function isPlainField(unit: Unit, member: Member): boolean {
  return member.declarations.every(({ source }) => source === unit.code) && !isParameter(unit, member);
}

/** Whether it is `parameter`, or a field at any depth of it. */
export function isParameter(unit: Unit, member: Member): boolean {
  return isAllParameters(unit, member) || member.declarations.some((each) => declaresParameter(unit, each));
}

function isAllParameters(unit: Unit, { name, declarations }: Member): boolean {
  const declared = name === "parameter" ? unit.parameter?.declarations.map(identityOf) : undefined;
  return declared !== undefined && declarations.every((each) => declared.includes(identityOf(each)));
}
