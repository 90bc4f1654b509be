/** Kubernetes calls requests and limits maps, though nearly all have the same few keys. */
import { type Json, type JsonObject, objectAt } from "../../base/json";

const byOwner: Readonly<Record<string, Readonly<Record<string, string>>>> = {
  ResourceRequirements: {
    cpu: "In cores, such as 2, or 500m for half of one.",
    memory: "In bytes, such as 512Mi or 2Gi.",
    "ephemeral-storage": "The node's disk space, in bytes, such as 1Gi.",
  },
  VolumeResourceRequirements: { storage: "In bytes, such as 10Gi." },
};

/** As the `properties` of the map at a place such as `ResourceRequirements.limits`. */
export function usualKeys(map: Json | undefined, place = ""): JsonObject {
  const [, owner = ""] = /^(\w+Requirements)\.(?:limits|requests)$/.exec(place) ?? [];
  const amount = objectAt(map, "additionalProperties");
  return Object.fromEntries(
    Object.entries(byOwner[owner] ?? {}).map(([key, description]) => [key, { ...amount, description }]),
  );
}
