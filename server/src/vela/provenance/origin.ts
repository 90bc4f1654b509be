/** Gives a source its line in the Application or the definition. */
import type { JsonPath } from "../../base/json";
import type { Location } from "../../base/span";
import { locateValue, nodeAt } from "../../yaml/navigate";
import type { YamlNode } from "../../yaml/node";
import { type Entry, locateProperty, locateType } from "../application/spec";
import { goJson } from "../context";
import type { Application } from "../model";
import type { ComponentInput, Use } from "../render/component";
import type { Source } from "./explained";

export interface Origin extends Source {
  /** Where it is written; failing that, the entry or definition that it belongs to. */
  readonly location: Location;
  /** False if `location` is only where it belongs. */
  readonly isWritten: boolean;
  /** The component, trait or policy that `stage` counts to. A definition alone has none. */
  readonly entry?: Entry;
  readonly use: Use;
}

export function locateSource(
  source: Source,
  { uses, context, owner }: ComponentInput,
  entries: readonly Entry[],
  application?: Application,
): Origin | undefined {
  const [use, entry] = [uses[source.stage], entries[source.stage]];
  if (use === undefined) return undefined;
  // In a placement, the namespace of the context need not be the Application's.
  const isPlaced =
    source.kind === "context" &&
    source.path?.[0] === "namespace" &&
    context.namespace !== goJson(owner.application.namespace);
  const node = isPlaced ? undefined : application?.form.node;
  const written = source.location ?? writtenAt(source, entries, node) ?? source.declaration;
  const isOfDefinition = source.kind === "template" || source.kind === "patch";
  const home = entry && !isOfDefinition ? locateType(entry) : use.stored.definition.location;
  return { ...source, use, entry, location: written ?? home, isWritten: written !== undefined };
}

const contextPaths: Readonly<Record<string, JsonPath>> = {
  appName: ["metadata", "name"],
  namespace: ["metadata", "namespace"],
  appLabels: ["metadata", "labels"],
  appAnnotations: ["metadata", "annotations"],
};

function writtenAt(
  { kind, stage, path = [] }: Source,
  entries: readonly Entry[],
  application: YamlNode | undefined,
): Location | undefined {
  const entry = entries[stage];
  const find = (node: YamlNode | undefined, at: JsonPath | undefined): Location | undefined =>
    node && at && nodeAt(node, ...at) && locateValue(node, at);
  if (kind === "property" || kind === "condition") return entry && locateProperty(entry, path);
  if (kind === "application") return find(application, path);
  const [field = "", ...rest] = path;
  if (field === "name") return find(entries[0]?.nodes[0], ["name"]);
  const start = Object.hasOwn(contextPaths, field) ? contextPaths[field] : undefined;
  return find(application, start && [...start, ...rest]);
}
