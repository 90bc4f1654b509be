/** ResourceTrackers: the controller's record of what each version of an Application has applied. */
import { type Json, listAt, stringAt, valueAt } from "../base/json";
import { groupOf } from "../kubernetes/kinds";
import type { LiveName } from "../protocol";
import { hubCluster } from "../vela/application/placements";
import type { Resource } from "../vela/model";
import { publishVersionPath } from "./switches";

export interface Tracked extends LiveName {
  readonly component?: string;
  readonly trait?: string;
}

/** Versions of one group are one object. */
export function identityOf({ cluster, apiVersion, kind, namespace, name }: LiveName): string {
  return JSON.stringify([cluster, groupOf(apiVersion), kind, namespace, name]);
}

/** One of `appliedResources`, or of a tracker's `managedResources`. */
export function trackedOf(entry: Json): Tracked {
  const text = (field: string): string => stringAt(entry, field) ?? "";
  return {
    cluster: text("cluster") || hubCluster,
    apiVersion: text("apiVersion"),
    kind: text("kind"),
    namespace: text("namespace"),
    name: text("name"),
    component: text("component") || undefined,
    trait: text("trait") || undefined,
  };
}

/** `tracker` is decompressed. */
export function trackedBy(tracker: Resource): Tracked[] {
  return listAt(tracker, "spec", "managedResources")
    .filter((entry) => valueAt(entry, "deleted") !== true)
    .map(trackedOf);
}

/** A root tracker outlives versions. Those of an earlier Application of that name have no role. */
export function roleOf(tracker: Resource, application: Resource): "current" | "history" | "root" | undefined {
  const owner = stringAt(tracker, "metadata", "labels", "app.oam.dev/uid");
  const type = stringAt(tracker, "spec", "type");
  if (owner && owner !== stringAt(application, "metadata", "uid")) return undefined;
  if (type !== "versioned") return type === "root" ? type : undefined;
  const version = stringAt(application, ...publishVersionPath);
  const isCurrent = version
    ? stringAt(tracker, ...publishVersionPath) === version
    : valueAt(tracker, "spec", "applicationGeneration") === valueAt(application, "metadata", "generation");
  return isCurrent ? "current" : "history";
}
