import type { VelaFile } from "../../vela/model";
import type { Completion } from "../completion";
import { expectedInSpec, specSiteAt } from "../parameters/spec-site";
import { completeData, isAtSlot } from "./yaml-data";
import type { Slot } from "./yaml-slot";

/** In the `spec` of a definition's YAML form. `mended` is the file as the slot has it. */
export function completeInSpec(mended: VelaFile, slot: Slot): Completion[] | undefined {
  const site = specSiteAt(mended, slot.offset);
  if (!site) return undefined;
  const { kind, spec, path } = site;
  return isAtSlot(spec, path, slot) ? completeData(spec, path, slot, (at) => expectedInSpec(kind, at)) : [];
}
