/** The `apiVersion` and `kind` of a document that does not yet say what it is. */
import { stringAt } from "../../base/json";
import { touches } from "../../base/span";
import { shapeOfSchema } from "../../cue/shapes/from-schema";
import { documentSchemas } from "../../vela/application/document-schema";
import { resourceKinds, type VelaFile } from "../../vela/model";
import { pathAt } from "../../yaml/navigate";
import { readYaml } from "../../yaml/read";
import type { Completion } from "../completion";
import { completeData, isAtSlot } from "./yaml-data";
import { marker, type Slot } from "./yaml-slot";

const kinds = [
  ...Object.entries(documentSchemas).map(([kind, schema]) => ({
    kind,
    apiVersion: stringAt(schema, "properties", "apiVersion", "enum", 0) ?? "",
  })),
  ...Object.values(resourceKinds).map((kind) => ({ kind, apiVersion: "core.oam.dev/v1beta1" })),
];

/** `mended` is the file as the slot has it. */
export function completeHeader(mended: VelaFile, slot: Slot): Completion[] | undefined {
  const isRead = [...mended.applications, ...mended.definitions]
    .flatMap(({ form }) => (form.language === "yaml" ? form.node : []))
    .concat(mended.referables.map(({ node }) => node))
    .some(({ location }) => touches(location.span, slot.offset));
  const root = isRead
    ? undefined
    : readYaml(mended.source).find(({ root }) => root && touches(root.location.span, slot.offset))?.root;
  const path = root ? pathAt(root, slot.offset) : [];
  if (!root || path.length !== 1 || !isAtSlot(root, path, slot)) return undefined;

  const written = (key: string): string | undefined =>
    stringAt(root.value, key)?.replace(marker, "") || undefined;
  const [apiVersion, kind] = [written("apiVersion"), written("kind")];
  const fitting = kinds.filter(
    (each) => (apiVersion ?? each.apiVersion) === each.apiVersion && (kind ?? each.kind) === each.kind,
  );
  if (fitting.length === 0) return undefined;
  const field = (key: "apiVersion" | "kind"): { type: string; enum: string[] } => ({
    type: "string",
    enum: [...new Set(fitting.map((each) => each[key]))],
  });
  const properties = { apiVersion: field("apiVersion"), kind: field("kind") };
  return completeData(root, path, slot, (at) => {
    const [key] = at;
    if (key === undefined) return shapeOfSchema({ properties, required: Object.keys(properties) });
    return shapeOfSchema(key === "apiVersion" || key === "kind" ? properties[key] : {});
  });
}
