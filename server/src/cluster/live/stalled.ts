/** Tells a rollout that is failing from one that only takes its time. */
import { stringAt, valueAt } from "../../base/json";
import type { Resource } from "../../vela/model";
import { type Member, labelOf } from "./inventory";
import { containerFault, isPastDeadline } from "./object-health";
import type { Reader } from "./reader";
import { podsOf } from "./resources";

/** Without a `reader` no pods are read, and only the workload's own status can tell. */
export function isStalled(workload: Member, reader: Reader | undefined): boolean {
  if (workload.object === undefined) return false;
  if (isPastDeadline(workload.object)) return true;
  const pods = workload.kind === "Pod" ? [workload.object] : reader ? podsOf(workload, reader) : [];
  const newest = ofNewestTemplate(pods.filter((pod) => !valueAt(pod, "metadata", "deletionTimestamp")));
  return newest.length > 0 && newest.every((pod) => containerFault(pod) !== undefined);
}

/** Old pods that run do not redeem a release, and old ones that crash do not condemn their fix. */
function ofNewestTemplate(pods: readonly Resource[]): Resource[] {
  const timeOf = (pod: Resource): string => stringAt(pod, "metadata", "creationTimestamp") ?? "";
  const templateOf = (pod: Resource): string | undefined =>
    labelOf(pod, "pod-template-hash") ?? labelOf(pod, "controller-revision-hash");
  const latest = pods.map(timeOf).sort().at(-1);
  const templates = new Set(pods.filter((pod) => timeOf(pod) === latest).map(templateOf));
  return pods.filter((pod) => templates.has(templateOf(pod)));
}
