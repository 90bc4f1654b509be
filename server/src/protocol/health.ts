/** The health of a cluster's Applications, as it changes. Every string is plain text. */
import { NotificationType, RequestType } from "vscode-languageserver-protocol";
import type { ApplicationName, ClusterFailure, ClusterTarget, LiveName } from "./cluster";

export type Health =
  | "healthy"
  | "unhealthy"
  | "progressing"
  | "suspended"
  | "terminated"
  | "failed"
  | "deleting"
  | "undeployed"
  | "unreachable"
  | "unknown";

export interface Verdict {
  health: Health;
  message?: string;
}

/** What is known of an Application's newest version. Only `oldRevisions` describes earlier ones. */
export interface ApplicationSummary {
  uid: string;
  name: string;
  namespace: string;
  generation: number;
  /** Of the stored spec; see `ApplicationAnchors`. */
  specDigest?: string;
  health: Health;
  /** The controller's phase, once that is about this version. */
  phase?: string;
  revision?: string;
  message?: string;
  /** Trouble that leaves the health as it is: a step being retried, a failed clean-up. */
  warning?: string;
  /** The controller's view, where it differs from what the live objects say. */
  controller?: Verdict;
  /** Why the stored spec is not the one that runs. */
  undeployed?: string;
  /** What may be done to the workflow now. */
  actions: WorkflowAction[];
  components: ComponentSummary[];
  steps: StepSummary[];
  /** Each cluster and environment, unless all is on the hub. */
  places: PlaceSummary[];
  /** The objects that belong to no component, such as a policy's. */
  resources: ResourceSummary[];
  oldRevisions: OldRevision[];
}

export type WorkflowAction = "suspend" | "resume" | "terminate" | "restart";

export interface PlaceSummary extends Verdict {
  cluster: string;
  environment?: string;
}

/** What an earlier version made, and still exists. */
export interface OldRevision {
  revision: string;
  resources: ResourceSummary[];
}

export interface ResourceSummary extends LiveName, Verdict {
  /** The type of the trait that made it. */
  trait?: string;
  isWorkload?: boolean;
  /** Its pods, or for a Rollout the workload that it manages. Pods are listed only for an Application in focus. */
  children: ResourceSummary[];
  /** A pod's. */
  containers?: string[];
}

/** A component in one of the places that it is deployed to. */
export interface ComponentSummary {
  name: string;
  type?: string;
  cluster?: string;
  namespace?: string;
  environment?: string;
  health: Health;
  message?: string;
  details?: Record<string, string>;
  /** As in `ApplicationSummary`. */
  controller?: Verdict;
  /** It is unhealthy because its rollout is failing, though the controller may still wait for it. */
  isStalled?: boolean;
  /** It is healthy only because its definition checks nothing, and one of its objects is failing. */
  warning?: string;
  /** Why it is not healthy: false conditions, and for an Application in focus its pods' reasons and recent events. */
  reasons: string[];
  traits: TraitSummary[];
  /** The workload first. */
  resources: ResourceSummary[];
}

export interface TraitSummary {
  type: string;
  health: Health;
  message?: string;
  details?: Record<string, string>;
  controller?: Verdict;
}

export interface StepSummary {
  name: string;
  type?: string;
  /** Absent until the workflow reaches the step. */
  phase?: string;
  health: Health;
  message?: string;
  subSteps: StepSummary[];
}

export interface WatchParams {
  /** Chosen by the client; it marks this watch's notifications. */
  id: number;
  target: ClusterTarget;
}

/** Starts a stream of `applicationsNotification`, which outlasts every fault until it is ended. */
export const watchApplicationsRequest = new RequestType<WatchParams, void, void>(
  "kubevela/cluster/watchApplications",
);

export interface Focus {
  /** The Applications that are shown in depth, with pods and events. */
  applications: ApplicationName[];
  /** Whether the others are shown at all. If not, they are reported as removed, and their objects are not watched. */
  others: boolean;
}

/** Says what a watch's client shows. A watch starts with all Applications, and none in depth. */
export const focusRequest = new RequestType<Focus & { id: number }, void, void>("kubevela/cluster/focus");

export const unwatchRequest = new RequestType<{ id: number }, void, void>("kubevela/cluster/unwatch");

export interface WatchState {
  /** Why the Applications sent so far may be out of date. Absent while the watch is live. */
  stale?: ClusterFailure;
  /** The only namespace watched, when the user may not list all. */
  namespace?: string;
}

/** What has changed since the watch's last notification. */
export interface ApplicationChanges extends WatchState {
  changed: ApplicationSummary[];
  /** By `uid`. */
  removed: string[];
  /** All the Applications in focus that the cluster does not have, if there are any. */
  absent?: ApplicationName[];
}

export const applicationsNotification = new NotificationType<ApplicationChanges & { id: number }>(
  "kubevela/cluster/applications",
);
