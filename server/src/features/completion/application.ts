import { type JsonPath, listAt, startsWith } from "../../base/json";
import { dataMembersOf, elementOf } from "../../cue/shapes/members";
import type { Shape } from "../../cue/shapes/shape";
import type { Environment } from "../../vela/environment";
import type { VelaFile } from "../../vela/model";
import { completeDefinitions } from "../cases/names";
import type { Completion } from "../completion";
import { documentMember, isIgnored, summaryOf } from "../parameters/documentation";
import { expectedAt } from "../parameters/expected";
import { namesAt } from "../parameters/names";
import { rootOf, rootsAt, shapeBelow } from "../parameters/parameter-key";
import { siteTypedAt, type Spot, spotsAt } from "../parameters/spot";
import { offerPath, typedParent } from "./typed-path";
import { completeTypes } from "./types";
import { completeValueFrom } from "./value-from";
import { completeData, isAtSlot, scalarText, standsAlone } from "./yaml-data";
import type { Slot } from "./yaml-slot";

/** `mended` is the file as the slot has it. What an anchor holds is completed for the first use that knows how. */
export function completeInApplication(mended: VelaFile, slot: Slot, environment: Environment): Completion[] {
  for (const spot of spotsAt(mended, slot.offset, environment)) {
    const found = isAtSlot(spot.document.node, spot.path, slot) ? completeAt(spot, slot) : [];
    if (found.length > 0) return found;
  }
  return [];
}

function completeAt(spot: Spot, slot: Slot): Completion[] {
  const { document, path } = spot;
  const site = siteTypedAt(spot);
  if (site) return completeTypes(document, site, slot);
  return (
    completeDefinitions(spot, slot) ??
    completeNames(spot, slot) ??
    completePaths(spot, slot) ??
    completeValueFrom(spot, slot) ??
    nameFirst(
      completeData(document.node, path, slot, (at) => expectedAt(document, at)),
      path,
    )
  );
}

/** KubeVela lets a step or a policy go without a name, but people start with one. */
function nameFirst(completions: Completion[], path: JsonPath): Completion[] {
  if (path.includes("properties")) return completions;
  return completions.toSorted((a, b) => Number(b.label === "name") - Number(a.label === "name"));
}

function completeNames(spot: Spot, slot: Slot): Completion[] | undefined {
  if (!spot.isKey) return names(spot, slot);
  if (!standsAlone(spot.document.node, spot.path, slot)) return undefined;
  // The word is an item of a list of names, or starts one.
  const path = spot.path.slice(0, -1);
  const value = { ...spot, isKey: false };
  return (
    names({ ...value, path }, slot) ??
    (slot.startsLine ? names({ ...value, path: [...path, 0] }, slot, "- ") : undefined)
  );
}

/** Without those that the same list has. */
function names(spot: Spot, slot: Slot, dash = ""): Completion[] | undefined {
  const listed = listAt(spot.document.node.value, ...spot.path.slice(0, -1));
  return namesAt(spot)
    ?.filter(({ name }, index, all) => all.findIndex((each) => each.name === name) === index)
    .filter(({ name, isUnfit }) => !isUnfit && !listed.includes(name))
    .map(({ name, detail }) => ({
      label: name,
      kind: "variable",
      detail,
      span: slot.span,
      text: dash + scalarText(name, slot),
    }));
}

/** For a `parameterKey`: two levels of properties below the steps that are typed. */
function completePaths(spot: Spot, slot: Slot): Completion[] | undefined {
  const roots = rootsAt(spot);
  if (roots.length === 0) return undefined;
  const parent = typedParent(slot);
  const root = rootOf(roots, parent);
  const traits = roots.filter(
    ({ prefix }) => prefix[0] === "traits" && parent.length < prefix.length && startsWith(prefix, parent),
  );
  const below = (shape: Shape, start: JsonPath, depth: number): Completion[] => {
    const isList = shape.every(({ kind }) => kind === "list");
    return dataMembersOf(isList ? elementOf(shape) : shape)
      .filter((member) => !isIgnored(member))
      .flatMap((member) => {
        const path = [...start, ...(isList ? [0] : []), member.name];
        const completion: Completion = {
          ...offerPath(path, slot),
          detail: summaryOf(member),
          document: () => documentMember(member),
        };
        return [completion, ...(depth > 1 ? below(member.shape, path, depth - 1) : [])];
      });
  };
  return [
    ...(root ? below(shapeBelow(root, parent), parent, 2) : []),
    ...traits.flatMap(({ shape, prefix }) => below(shape, prefix, 1)),
  ];
}
