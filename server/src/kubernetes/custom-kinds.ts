/** The kinds that a CustomResourceDefinition adds. */
import { type Json, type JsonObject, listAt, objectAt, stringAt, valueAt } from "../base/json";
import type { KindSchema } from "./kinds";

export const crdKind = "CustomResourceDefinition";

/** A version without a schema is left out, and so stays unknown. */
export function kindsOfCrd(crd: Json | undefined): KindSchema[] {
  const spec = objectAt(crd, "spec");
  const group = stringAt(spec, "group");
  const kind = stringAt(spec, "names", "kind");
  if (group === undefined || kind === undefined) return [];
  const resource = `${stringAt(spec, "names", "plural")}.${group}`;

  // apiextensions.k8s.io/v1beta1 has one schema for all versions, and keeps unknown fields unless told not to.
  const common = objectAt(spec, "validation", "openAPIV3Schema");
  const listed = listAt(spec, "versions");
  const versions = listed.length > 0 ? listed : [{ name: stringAt(spec, "version") ?? "" }];
  const keepsUnknown =
    valueAt(spec, "preserveUnknownFields") ?? stringAt(crd, "apiVersion")?.endsWith("beta1");

  return versions.flatMap((version) => {
    const written = objectAt(version, "schema", "openAPIV3Schema") ?? common;
    if (written === undefined) return [];
    const schema = asObject(keepsUnknown ? keepingUnknown(written) : written);
    return [{ apiVersion: `${group}/${stringAt(version, "name")}`, kind, resource, schema }];
  });
}

/** The API server supplies these three fields, whatever the schema says of them. */
function asObject(schema: JsonObject): JsonObject {
  const properties = {
    apiVersion: { type: "string" },
    kind: { type: "string" },
    ...objectAt(schema, "properties"),
    metadata: { $ref: "meta/v1/ObjectMeta", description: "The object's name, labels and other metadata." },
  };
  return { ...schema, type: "object", properties };
}

function keepingUnknown(schema: Json): JsonObject {
  const items = objectAt(schema, "items");
  const properties = Object.entries(objectAt(schema, "properties") ?? {});
  return {
    ...objectAt(schema),
    ...(items && { items: keepingUnknown(items) }),
    properties: Object.fromEntries(properties.map(([name, each]) => [name, keepingUnknown(each)])),
    "x-kubernetes-preserve-unknown-fields": true,
  };
}
