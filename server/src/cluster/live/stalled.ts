/** Tells a rollout that is failing from one that only takes its time. */
import { stringAt, valueAt } from "../../base/json";
import type { Resource } from "../../vela/model";
import { type Member, labelOf } from "./inventory";
import { containerFault, isObserved, isPastDeadline, objectHealth } from "./object-health";
import type { Reader } from "./reader";
import { podsOf, replicaSetsOf } from "./resources";

/** Without a `reader` no pods are read, and only the workload's own status can tell. */
export function isStalled(workload: Member, reader: Reader | undefined): boolean {
  const { object, kind } = workload;
  if (object === undefined || kind === "CronJob") return false;
  // A Job's failed attempts are no rollout, until it has given up.
  if (kind === "Job") return objectHealth(object).health === "failed";
  if (isPastDeadline(object)) return true;
  const pods = kind === "Pod" ? [object] : reader && isObserved(object) ? newestPodsOf(workload, reader) : [];
  return pods.length > 0 && pods.every((pod) => containerFault(pod) !== undefined);
}

/** Old pods that run do not redeem a release, and old ones that crash do not condemn their fix. */
function newestPodsOf(workload: Member, reader: Reader): Resource[] {
  const pods = podsOf(workload, reader).filter((pod) => !valueAt(pod, "metadata", "deletionTimestamp"));
  if (pods.length === 0) return [];
  const newest =
    stringAt(workload.object, "status", "updateRevision") ??
    templateOf(lastBy(replicaSetsOf(workload, reader), revisionOf) ?? lastBy(pods, creationOf));
  return pods.filter((pod) => templateOf(pod) === newest);
}

function templateOf(object: Resource | undefined): string | undefined {
  return object && (labelOf(object, "pod-template-hash") ?? labelOf(object, "controller-revision-hash"));
}

function revisionOf(replicaSet: Resource): number {
  return Number(stringAt(replicaSet, "metadata", "annotations", "deployment.kubernetes.io/revision") ?? 0);
}

function creationOf(pod: Resource): number {
  return Date.parse(stringAt(pod, "metadata", "creationTimestamp") ?? "");
}

function lastBy(objects: readonly Resource[], rank: (object: Resource) => number): Resource | undefined {
  return objects.toSorted((a, b) => rank(a) - rank(b)).at(-1);
}
