/** The path in an output's `valueFrom`. */
import { typeText } from "../../cue/shapes/describe";
import { dataMembersOf, shapeAt } from "../../cue/shapes/members";
import type { Completion } from "../completion";
import { documentMember } from "../parameters/documentation";
import type { Spot } from "../parameters/spot";
import { outputsAt } from "../parameters/value-from";
import { offerPath, typedParent } from "./typed-path";
import { marker, type Slot, withoutQuotedSteps } from "./yaml-slot";

/** They are in scope, but nothing is known of them. */
const unhelpful = ["apply", "context", "parameter"];

/** The fields below the steps that are typed. */
export function completeValueFrom(spot: Spot, slot: Slot): Completion[] | undefined {
  const outputs = spot.node.value === marker ? outputsAt(spot) : [];
  if (outputs.length === 0 || !/^[\w$.[\]]*(\\?"[\w./-]*)?$/.test(withoutQuotedSteps(slot.typed)))
    return undefined;
  const parent = typedParent(slot);
  return dataMembersOf(outputs.flatMap(({ scope }) => shapeAt(scope(), parent)))
    .filter(({ name }) => parent.length > 0 || !unhelpful.includes(name))
    .map((member) => ({
      ...offerPath([...parent, member.name], slot),
      detail: typeText(member.shape),
      document: () => documentMember(member, "field"),
    }));
}
