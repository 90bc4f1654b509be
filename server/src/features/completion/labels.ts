import { isPlainLabel } from "../../cue/names";
import type { Span } from "../../base/span";
import { dataMembersOf } from "../../cue/shapes/members";
import type { Field, Node } from "../../cue/syntax/ast";
import { labelName } from "../../cue/syntax/tree";
import { expectedShape, fieldsBeside } from "../../vela/analysis/expected";
import { actionOf } from "../../vela/analysis/imports";
import type { Unit } from "../../vela/analysis/unit";
import { explainLabel } from "../explain/fields";
import { isAlwaysRequired } from "../parameters/documentation";
import type { Offer } from "./offer";

/**
 * The fields that are expected and not yet written, the required first. `node` is the field whose label is
 * being changed, or else the word that is to become one.
 */
export function offerLabels(unit: Unit, node: Node, span: Span): Offer[] {
  const struct = expectedShape(unit, node);
  // A struct is often written in pieces, so only the same braces rule out another piece.
  const scalars = fieldsBeside(unit, node).filter(({ value }) => value.kind !== "struct");
  const taken = new Set([
    ...[...scalars, ...fieldsInSameBraces(unit, node)].map(({ label }) => labelName(label)),
    ...(actionOf(unit, struct)?.outputs ?? []),
    "$returns",
  ]);
  return dataMembersOf(struct)
    .filter(({ name }) => !taken.has(name))
    .sort((a, b) => Number(isAlwaysRequired(b, struct)) - Number(isAlwaysRequired(a, struct)))
    .map((member) => {
      const label = isPlainLabel(member.name) ? member.name : JSON.stringify(member.name);
      const text = node.kind === "field" ? label : `${label}: `;
      return { label: member.name, ...explainLabel(unit, node, member), span, text };
    });
}

export function fieldsInSameBraces({ shapes: { scopes } }: Unit, node: Node): Field[] {
  const parent = scopes.parentOf(node);
  const body = parent?.kind === "embedding" ? scopes.parentOf(parent) : parent;
  if (body?.kind !== "struct" && body?.kind !== "file") return [];
  return body.decls.filter((decl) => decl.kind === "field").filter((field) => field !== node);
}
