/** The names, namespaces, labels and annotations that KubeVela adds to rendered objects. */
import { isObject, type JsonObject, objectAt, stringAt } from "../../base/json";
import type { ApplicationFacts } from "../context";
import type { Resource } from "../model";
import { nameHash } from "./generated-name";

/** The type of a component's own `outputs`. */
export const auxiliaryType = "AuxiliaryWorkload";

export const revisionLabel = "app.oam.dev/appRevision";
const labelFilter = "filter.oam.dev/label-keys";
const annotationFilter = "filter.oam.dev/annotation-keys";
const neverCopied = [
  "app.oam.dev/inplace-upgrade",
  "kubectl.kubernetes.io/last-applied-configuration",
  labelFilter,
  annotationFilter,
];

/** A component or a policy. */
export interface Owner {
  readonly application: ApplicationFacts;
  readonly name: string;
}

export function finishWorkload(object: Resource, owner: Owner, type: string): Resource {
  const labels = { ...ownLabels(object, owner), "workload.oam.dev/type": type };
  return finish(object, owner, { name: owner.name, labels, resourceType: "WORKLOAD" });
}

export function finishOutput(
  object: Resource,
  json: string,
  owner: Owner,
  type: string,
  key: string,
): Resource {
  const labels = {
    ...ownLabels(object, owner),
    "trait.oam.dev/type": type,
    ...(key && { "trait.oam.dev/resource": key }),
  };
  const name =
    stringAt(object, "metadata", "name") ||
    `${owner.name}-${type === "dummy" ? "trait" : type.toLowerCase()}-${nameHash(json, without(labels, [revisionLabel]))}`;
  return finish(object, owner, { name, labels, resourceType: "TRAIT" });
}

export function finishPolicyObject(object: Resource, owner: Owner): Resource {
  return withMetadata(object, {
    name: stringAt(object, "metadata", "name") || owner.name,
    namespace: stringAt(object, "metadata", "namespace") || owner.application.namespace,
    labels: ownLabels(object, owner),
  });
}

export function withLabels(object: Resource, labels: JsonObject): Resource {
  return withMetadata(object, { labels: { ...objectAt(object, "metadata", "labels"), ...labels } });
}

export function withNamespace(object: Resource, namespace: string | undefined): Resource {
  if (namespace !== undefined) return withMetadata(object, { namespace });
  const metadata = objectAt(object, "metadata");
  return metadata ? { ...object, metadata: without(metadata, ["namespace"]) } : object;
}

/** The first entry that is no string. One is enough to make KubeVela drop the template's whole map. */
export function spoilingKey(object: Resource, map: "labels" | "annotations"): string | undefined {
  return Object.entries(objectAt(object, "metadata", map) ?? {}).find(
    ([, value]) => typeof value !== "string",
  )?.[0];
}

function stringMap(object: Resource, map: "labels" | "annotations"): JsonObject {
  return spoilingKey(object, map) === undefined ? (objectAt(object, "metadata", map) ?? {}) : {};
}

function ownLabels(object: Resource, owner: Owner): JsonObject {
  return { ...stringMap(object, "labels"), ...ownerLabels(owner) };
}

function ownerLabels({ application, name }: Owner): JsonObject {
  return {
    "app.oam.dev/name": application.name,
    "app.oam.dev/component": name,
    [revisionLabel]: application.revision,
  };
}

function finish(
  object: Resource,
  owner: Owner,
  own: { name: string; labels: JsonObject; resourceType: string },
): Resource {
  const { labels, annotations, namespace } = owner.application;
  const listed = (key: string): string[] => stringAt(annotations, key)?.split(",") ?? [];
  const shared = without(
    { ...labels, ...ownerLabels(owner), "app.oam.dev/namespace": namespace },
    listed(labelFilter).map((key) => key.trim()),
  );
  const isNamespace = object.apiVersion === "v1" && object.kind === "Namespace";
  return withMetadata(object, {
    name: stringAt(object, "metadata", "name") || own.name,
    ...(!isNamespace && { namespace: stringAt(object, "metadata", "namespace") || namespace }),
    labels: { ...own.labels, "app.oam.dev/resourceType": own.resourceType, ...shared },
    annotations: without({ ...stringMap(object, "annotations"), ...annotations }, [
      ...neverCopied,
      ...listed(annotationFilter),
    ]),
  });
}

function withMetadata(object: Resource, fields: JsonObject): Resource {
  const { metadata = {} } = object;
  // KubeVela cannot write into metadata that is no map, and does not notice.
  return isObject(metadata) ? { ...object, metadata: { ...metadata, ...fields } } : object;
}

function without(map: JsonObject, keys: readonly string[]): JsonObject {
  return Object.fromEntries(Object.entries(map).filter(([key]) => !keys.includes(key)));
}
