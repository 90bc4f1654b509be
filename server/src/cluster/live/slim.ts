/** What is kept of a watched object: all that health needs, little else, and no Secret's values. */
import { isObject, type Json, type JsonObject, listAt, objectAt, valueAt } from "../../base/json";
import type { Resource } from "../../vela/model";
import { decompressed } from "../compression";

const slimmers: Readonly<Record<string, (object: Resource) => JsonObject>> = {
  Secret: (secret) => ({ ...secret, data: mapValues(secret.data, () => "") }),
  ReplicaSet: (set) => (valueAt(set, "metadata", "ownerReferences") ? pick(set, "status") : set),
  ResourceTracker(tracker) {
    const spec = objectAt(decompressed(tracker), "spec");
    const managedResources = listAt(spec, "managedResources").map((entry) => omit(entry, /^raw$/));
    return { spec: { ...pick(spec, "type", "applicationGeneration"), managedResources } };
  },
  ApplicationRevision(revision) {
    const spec = objectAt(decompressed(revision), "spec");
    const definitions = pick(spec, "componentDefinitions", "workloadDefinitions", "traitDefinitions");
    return {
      spec: {
        ...mapValues(definitions, (map) => mapValues(map, slimDefinition)),
        ...pick(spec, "application", "policies", "workflow"),
      },
    };
  },
  ComponentDefinition: slimDefinition,
  TraitDefinition: slimDefinition,
};

/** The items of a list come without their `apiVersion` and `kind`. */
export function slim(object: Resource, apiVersion: string, kind: string): Resource {
  const metadata = omit(object.metadata, /^(managedFields|resourceVersion)$/);
  // These repeat the whole object, a Secret's values included.
  if (metadata.annotations)
    metadata.annotations = omit(metadata.annotations, /\/last-applied-configuration$/);
  const isKnown = Object.hasOwn(slimmers, kind) && /^(v1$|apps\/|core\.oam\.dev\/)/.test(apiVersion);
  return { ...((isKnown && slimmers[kind]?.(object)) || object), apiVersion, kind, metadata };
}

/** The names of the fields that `slim` drops or empties, and that a status block may want. */
export function fieldsNotKept(kind: string): string[] {
  return ["managedFields", "resourceVersion", ...(kind === "Secret" ? ["data"] : [])];
}

/** Of a template, only that there is one. */
function slimDefinition(definition: Json): JsonObject {
  const schematic = mapValues(valueAt(definition, "spec", "schematic"), () => ({}));
  return { spec: { ...pick(objectAt(definition, "spec"), "status"), schematic } };
}

function entriesOf(value: Json | undefined): [string, Json][] {
  return isObject(value) ? Object.entries(value) : [];
}

function pick(value: Json | undefined, ...keys: string[]): JsonObject {
  return Object.fromEntries(entriesOf(value).filter(([key]) => keys.includes(key)));
}

function omit(value: Json | undefined, keys: RegExp): JsonObject {
  return Object.fromEntries(entriesOf(value).filter(([key]) => !keys.test(key)));
}

function mapValues(value: Json | undefined, change: (each: Json) => Json): JsonObject {
  return Object.fromEntries(entriesOf(value).map(([key, each]) => [key, change(each)]));
}
