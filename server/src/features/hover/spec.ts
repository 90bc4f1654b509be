import { touches } from "../../base/span";
import { memberOf } from "../../cue/shapes/members";
import type { VelaFile } from "../../vela/model";
import { entryAt } from "../../yaml/navigate";
import type { Hover } from "../hover";
import { documentMember } from "../parameters/documentation";
import { expectedInSpec, specSiteAt } from "../parameters/spec-site";
import { listsField } from "../shapes";

/** On a key in the `spec` of a definition's YAML form. */
export function hoverInSpec(file: VelaFile, offset: number): Hover | undefined {
  const site = specSiteAt(file, offset);
  const entry = site && entryAt(site.spec, ...site.path);
  if (!entry || !touches(entry.keyLocation.span, offset)) return undefined;
  const parent = expectedInSpec(site.kind, site.path.slice(0, -1));
  const member = listsField(parent, entry.key) ? memberOf(parent, entry.key) : undefined;
  return member && { span: entry.keyLocation.span, markdown: documentMember(member) };
}
