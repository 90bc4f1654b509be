import type { Environment } from "../../vela/environment";
import type { VelaFile } from "../../vela/model";
import { nodeAt } from "../../yaml/navigate";
import type { Completion } from "../completion";
import { definitionOf, expectedAt, type Site, siteAt } from "../parameters/application-site";
import { descriptionOf, documentDefinition } from "../parameters/documentation";
import { completeData, isAtSlot, scalarText } from "./yaml-data";
import type { Slot } from "./yaml-slot";

/** `mended` is the file as the slot has it. */
export function completeInApplication(mended: VelaFile, slot: Slot, environment: Environment): Completion[] {
  const { uri } = mended.source;
  const site = siteAt(mended, slot.span.start + 1);
  if (!site || !isAtSlot(site.entry, site.path, slot)) return [];

  const [section, ...path] = site.path;
  if (section === "type" && slot.isValue) return types(site, slot, environment, uri);
  const definition = section === "properties" ? definitionOf(site, environment, uri) : undefined;
  if (!definition) return [];

  const properties = nodeAt(site.entry, "properties");
  return completeData(properties, path, slot, (at) =>
    expectedAt(definition, environment, properties?.value, at),
  );
}

function types({ kind }: Site, slot: Slot, environment: Environment, from: string): Completion[] {
  return environment
    .list(kind, from)
    .toSorted((a, b) => a.name.localeCompare(b.name))
    .map((definition) => ({
      label: definition.name,
      kind: "definition",
      detail: descriptionOf(definition),
      documentation: documentDefinition(definition, environment),
      span: slot.span,
      text: scalarText(definition.name, slot),
    }));
}
