/** The `apiVersion` and `kind` of a Kubernetes object. */
import type { Span } from "../../base/span";
import { literalsOf } from "../../cue/shapes/shape";
import type { Field, Node } from "../../cue/syntax/ast";
import { labelName } from "../../cue/syntax/tree";
import { isStable, type KindName } from "../../kubernetes/kinds";
import { workloadKinds } from "../../kubernetes/workloads";
import { expectedShape, fieldsBeside } from "../../vela/analysis/expected";
import { providerOf } from "../../vela/analysis/imports";
import { pathOf } from "../../vela/analysis/objects";
import { slotOf } from "../../vela/analysis/slots";
import type { Unit } from "../../vela/analysis/unit";
import type { Offer } from "./offer";

/** For a value of either field: those that go with the other, if that is written. */
export function offerKinds(unit: Unit, value: Node, span: Span): Offer[] {
  const { holder } = slotOf(value, unit.shapes.scopes);
  if (holder?.kind !== "field") return [];
  const own = labelName(holder.label);
  if ((own !== "apiVersion" && own !== "kind") || !isInObject(unit, holder)) return [];

  const other = own === "kind" ? "apiVersion" : "kind";
  const written = fieldsBeside(unit, holder)
    .filter(({ label }) => labelName(label) === other)
    .flatMap((field) => literalsOf(unit.shapes.of(field.value)))
    .filter((literal) => literal !== "");
  const fitting = unit.environment.kinds
    .all()
    .filter((each) => written.length === 0 || written.includes(each[other]))
    .sort((a, b) => rank(a) - rank(b));
  return [...new Set(fitting.map((each) => each[own]))].map((label) => {
    const partners = new Set(fitting.filter((each) => each[own] === label).map((each) => each[other]));
    return { label, kind: "value", detail: [...partners].join(", "), span, text: JSON.stringify(label) };
  });
}

/** Workloads first, and versions that are not stable last. */
function rank({ apiVersion, kind }: KindName): number {
  if (workloadKinds.some((each) => each.apiVersion === apiVersion && each.kind === kind)) return 0;
  return isStable(apiVersion) ? 1 : 2;
}

function isInObject(unit: Unit, field: Field): boolean {
  if (unit.role !== "template" && unit.role !== "addon") return false;
  const path = pathOf(unit, field) ?? [];
  if (path[0] === "output" && path.length === 2) return true;
  if (path[0] === "outputs" && path.length === 3) return true;

  const input = fieldAround(unit, field);
  if (!input || !["value", "resource"].includes(labelName(input.label) ?? "")) return false;
  const outer = fieldAround(unit, input);
  const inCall = outer && labelName(outer.label) === "$params" ? outer : input;
  return providerOf(expectedShape(unit, inCall)) !== undefined;
}

/** Through lists, as a call may take several objects. */
function fieldAround(unit: Unit, node: Node): Field | undefined {
  const { holder } = slotOf(node, unit.shapes.scopes);
  return holder?.kind === "list" ? fieldAround(unit, holder) : holder;
}
