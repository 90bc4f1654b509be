/** The path in an output's `valueFrom`. */
import { touches } from "../../base/span";
import { typeText } from "../../cue/shapes/describe";
import { dataMembersOf, shapeAt } from "../../cue/shapes/members";
import type { VelaFile } from "../../vela/model";
import type { Completion } from "../completion";
import { documentMember } from "../parameters/documentation";
import type { Spot } from "../parameters/spot";
import { outputsIn } from "../rules/application/outputs";
import { subjectOf } from "../rules/application/subject";
import { offerPath, typedParent } from "./typed-path";
import { marker, type Slot } from "./yaml-slot";

/** They are in scope, but nothing is known of them. */
const unhelpful = ["apply", "context", "parameter"];

/** The fields below what is typed up to its last dot. */
export function completeValueFrom(mended: VelaFile, spot: Spot, slot: Slot): Completion[] | undefined {
  const { resource, environment } = spot.document;
  if (spot.isKey || spot.path.at(-1) !== "valueFrom" || "cases" in resource) return undefined;
  const output = outputsIn(subjectOf(mended, resource, environment)).find(
    ({ valueFrom }) => valueFrom.text === marker && touches(spot.location.span, valueFrom.toFile(0)),
  );
  if (output === undefined || !/^[\w$.[\]]*$/.test(slot.typed)) return undefined;
  const parent = typedParent(slot);
  return dataMembersOf(shapeAt(output.scope(), parent))
    .filter(({ name }) => parent.length > 0 || !unhelpful.includes(name))
    .map((member) => ({
      ...offerPath([...parent, member.name], slot),
      detail: typeText(member.shape),
      document: () => documentMember(member, "field"),
    }));
}
