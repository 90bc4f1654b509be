import type { JsonPath } from "../../base/json";
import { touches } from "../../base/span";
import { shapeAt } from "../../cue/shapes/members";
import type { Shape } from "../../cue/shapes/shape";
import { specShape } from "../../vela/analysis/metadata-shape";
import type { DefinitionKind, VelaFile } from "../../vela/model";
import { nodeAt, pathAt } from "../../yaml/navigate";
import type { YamlNode } from "../../yaml/node";

/** A place inside the `spec` of a definition's YAML form. */
export interface SpecSite {
  readonly kind: DefinitionKind;
  readonly spec: YamlNode;
  /** From `spec` to the place. */
  readonly path: JsonPath;
}

export function specSiteAt({ definitions }: VelaFile, offset: number): SpecSite | undefined {
  for (const { kind, form } of definitions) {
    if (form.language !== "yaml" || !touches(form.node.location.span, offset)) continue;
    const [section, ...path] = pathAt(form.node, offset);
    const spec = nodeAt(form.node, "spec");
    if (spec && section === "spec") return { kind, spec, path };
  }
  return undefined;
}

export function expectedInSpec(kind: DefinitionKind, path: JsonPath): Shape {
  return shapeAt(specShape(kind), path);
}
