import { objectAt, valueAt } from "../../base/json";
import { touches } from "../../base/span";
import { memberOf } from "../../cue/shapes/members";
import { narrow } from "../../cue/shapes/narrow";
import type { Environment } from "../../vela/environment";
import type { VelaFile } from "../../vela/model";
import { entryAt } from "../../yaml/navigate";
import type { Hover } from "../hover";
import { definitionOf, expectedAt, siteAt } from "../parameters/application-site";
import { documentDefinition, documentMember } from "../parameters/documentation";

export function hoverInApplication(
  file: VelaFile,
  offset: number,
  environment: Environment,
): Hover | undefined {
  const site = siteAt(file, offset);
  const definition = site && definitionOf(site, environment, file.source.uri);
  const entry = site && entryAt(site.entry, ...site.path);
  if (!definition || !entry) return undefined;

  const isOnKey = touches(entry.keyLocation.span, offset);
  const { span } = isOnKey ? entry.keyLocation : entry.node.location;
  if (!isOnKey && (entry.node.kind !== "scalar" || !touches(span, offset))) return undefined;
  const [section, ...path] = site.path;
  if (section === "type") return { span, markdown: documentDefinition(definition, environment) };
  if (section !== "properties" || path.length === 0) return undefined;

  const properties = valueAt(site.entry.value, section);
  const parentPath = path.slice(0, -1);
  const parent = expectedAt(definition, environment, properties, parentPath);
  // The other keys choose among the alternatives. This one must not, or its own choices would shrink to one.
  const siblings = { ...objectAt(properties, ...parentPath), [entry.key]: null };
  const member = memberOf(narrow(parent, siblings), entry.key) ?? memberOf(parent, entry.key);
  return member && { span, markdown: documentMember(member) };
}
