/** The smallest sound object of each kind that runs pods. */
import type { JsonObject } from "../base/json";

export interface WorkloadKind {
  /** As in `appliesToWorkloads`: `deployments.apps`. */
  readonly resource: string;
  readonly apiVersion: string;
  readonly kind: string;
}

export const deployment: WorkloadKind = {
  resource: "deployments.apps",
  apiVersion: "apps/v1",
  kind: "Deployment",
};

export const workloadKinds: readonly WorkloadKind[] = [
  deployment,
  { resource: "statefulsets.apps", apiVersion: "apps/v1", kind: "StatefulSet" },
  { resource: "daemonsets.apps", apiVersion: "apps/v1", kind: "DaemonSet" },
  { resource: "replicasets.apps", apiVersion: "apps/v1", kind: "ReplicaSet" },
  { resource: "jobs.batch", apiVersion: "batch/v1", kind: "Job" },
  { resource: "cronjobs.batch", apiVersion: "batch/v1", kind: "CronJob" },
  { resource: "pods", apiVersion: "v1", kind: "Pod" },
];

/** A kind that is none of these is taken to resemble a Deployment, as most custom workloads do. */
export function smallWorkload(
  { apiVersion, kind }: WorkloadKind,
  container: JsonObject,
  labels: JsonObject,
): JsonObject {
  const pod = { metadata: { labels }, spec: { containers: [container] } };
  const job = { template: { ...pod, spec: { ...pod.spec, restartPolicy: "Never" } } };
  switch (kind) {
    case "Pod":
      return { apiVersion, kind, ...pod };
    case "Job":
      return { apiVersion, kind, spec: job };
    case "CronJob":
      return { apiVersion, kind, spec: { schedule: "0 * * * *", jobTemplate: { spec: job } } };
    default:
      return { apiVersion, kind, spec: { selector: { matchLabels: labels }, template: pod } };
  }
}
