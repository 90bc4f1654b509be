/** Keeps a value that only a cluster can know from showing as a change. */
import { isObject, type Json, objectAt, stringAt, valueAt } from "../../base/json";
import type { Resource } from "../../vela/model";
import { placeholder } from "../../vela/render/unknowns";
import type { PlacedObject, RenderedObjects } from "../revision-objects";
import { twinIn } from "./live-object";

/** As a Secret's data has it. */
const encodedPlaceholder = Buffer.from(placeholder).toString("base64");

/** Each unknown field of `wanted` becomes what it is in `other`. One that is new keeps its placeholder. */
export function withUnknownsOf(other: Resource | undefined, wanted: Resource): Resource {
  return objectAt(filledFrom(other, wanted)) ?? {};
}

function filledFrom(other: Json | undefined, wanted: Json): Json {
  if (other === undefined) return wanted;
  if (wanted === placeholder || wanted === encodedPlaceholder) return other;
  if (Array.isArray(wanted)) return wanted.map((item, index) => filledFrom(twinIn(other, item, index), item));
  if (!isObject(wanted)) return wanted;
  return Object.fromEntries(
    Object.entries(wanted).map(([key, value]) => [key, filledFrom(valueAt(other, key), value)]),
  );
}

/** An object whose name is unknown may be any of the other side's, so none of those counts as removed. */
export function withoutNameless({ objects, notes, complete }: RenderedObjects): RenderedObjects {
  const isNameless = ({ resource }: PlacedObject): boolean =>
    ["name", "namespace"].some((key) => stringAt(resource, "metadata", key)?.includes(placeholder));
  const leftOut = objects
    .filter(isNameless)
    .map(
      ({ resource }) => `One ${stringAt(resource, "kind")} is left out: its name is known only on a cluster.`,
    );
  return {
    objects: objects.filter((each) => !isNameless(each)),
    notes: [...notes, ...leftOut],
    complete: complete && leftOut.length === 0,
  };
}
