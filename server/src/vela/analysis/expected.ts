/** What may be written at a place in the code, by all who have a say: Kubernetes, KubeVela and the code itself. */
import { encloses } from "../../base/span";
import { unify } from "../../cue/shapes/combine";
import { declaredShape, elementOf } from "../../cue/shapes/members";
import { type Shape, unknown } from "../../cue/shapes/shape";
import type { Field, Node } from "../../cue/syntax/ast";
import { labelName } from "../../cue/syntax/tree";
import { fieldAt, metadataFields, templateFields } from "../read/cue-form";
import { blocksOf } from "./blocks";
import { metadataShape } from "./metadata-shape";
import { expectedAt, expectedOfField } from "./objects";
import { withGivenObject } from "./returned-objects";
import { isHidden, partsOf, type Slot, slotOf } from "./slots";
import type { Unit } from "./unit";

/** The shape of the value that a node is, or is a part of. For a field that is the struct around it. */
export function expectedShape(unit: Unit, node: Node): Shape {
  const declared = declaredFor(unit, node);
  const ofKubernetes = expectedAt(unit, node);
  return ofKubernetes ? unify([ofKubernetes, declared]) : declared;
}

/** The fields that hold wherever the node does, in the value that it is a part of. */
export function fieldsBeside(unit: Unit, node: Node): Field[] {
  return conjunctsOf(unit, node).filter((each) => each.kind === "field");
}

function declaredFor(unit: Unit, node: Node): Shape {
  const schemas = conjunctsOf(unit, node).flatMap((each) =>
    each.kind === "identifier" || each.kind === "selector"
      ? [withGivenObject(unit, unit.shapes.of(each))]
      : [],
  );
  return unify([inherited(unit, slotOf(node, unit.shapes.scopes)), ...schemas]);
}

function inherited(unit: Unit, { value, holder }: Slot): Shape {
  if (value.kind === "file") return blocksOf(unit);
  if (holder === undefined) return comparedWith(unit, value);
  if (holder.kind === "list") return elementOf(declaredFor(unit, holder));
  if (isHidden(holder)) return hiddenInput(declaredFor(unit, holder), labelName(holder.label) ?? "");
  if (isMetadata(unit, holder)) return metadataShape(unit.definition?.kind);
  return expectedOfField(declaredFor(unit, holder), labelName(holder.label)) ?? unknown;
}

/** As `_params` in `Helper & {_params: {…}}`. No pattern holds for a hidden field. */
function hiddenInput(struct: Shape, name: string): Shape {
  const declarations = struct.flatMap(({ fields }) => fields?.get(name) ?? []).filter(({ hidden }) => hidden);
  return declarations.length > 0 ? declaredShape(declarations) : unknown;
}

function comparedWith({ shapes }: Unit, value: Node): Shape {
  const parent = shapes.scopes.parentOf(value);
  if (parent?.kind !== "binary" || !["==", "!="].includes(parent.operator)) return unknown;
  return shapes.of(parent.left === value ? parent.right : parent.left);
}

/** A file whose `type` is still being written is no definition yet. */
function isMetadata({ role, syntax }: Unit, field: Field): boolean {
  if ((role !== "metadata" && role !== "plain") || !metadataFields(syntax).includes(field)) return false;
  return role === "metadata" || (templateFields(syntax).length > 0 && fieldAt([field], "type") !== undefined);
}

/** The fields and references that the node is unified with: `a` and `#B` of `#B & {a: 1, node}`. */
function conjunctsOf({ shapes: { scopes } }: Unit, node: Node): Node[] {
  const collect = (part: Node): Node[] => {
    if (part.kind === "field" || part.kind === "identifier" || part.kind === "selector")
      return part === node ? [] : [part];
    // Other embedded values are data, and say nothing of what to write.
    if (part.kind === "embedding" && isReferenceToData(part.value)) return [];
    const isChoice = part.kind === "comprehension" || (part.kind === "binary" && part.operator !== "&");
    return partsOf(part)
      .filter((each) => !isChoice || encloses(each, node))
      .flatMap(collect);
  };
  const { value, holder } = slotOf(node, scopes);
  const isUnconditional = (field: Field): boolean => {
    let outer = scopes.parentOf(field);
    while (outer && outer.kind !== "comprehension") outer = scopes.parentOf(outer);
    return outer === undefined || encloses(outer, node);
  };
  const values =
    holder?.kind === "field"
      ? scopes.declarationsOf(holder).flatMap((field) => (isUnconditional(field) ? field.value : []))
      : [value];
  return values.flatMap(collect);
}

function isReferenceToData(node: Node): boolean {
  const name = node.kind === "selector" ? node.member : node;
  return name.kind === "identifier" && !/^_?#/.test(name.name);
}
