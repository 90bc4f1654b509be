/** A kubeconfig can name programs to run, so send none of these in an untrusted workspace. */
import { NotificationType, RequestType, type TextDocumentIdentifier } from "vscode-languageserver-protocol";

/**
 * Where a click goes. The client keeps the one it shows and sends it with each request. The server never
 * consults kubectl's current context for it, and refuses if the context has come to name another server.
 */
export interface ClusterTarget {
  /** As in `ContextsParams`. */
  kubeconfig?: string;
  context: string;
  server: string;
  namespace: string;
}

export type ClusterFailureKind =
  | "kubeconfig"
  | "credentials"
  | "forbidden"
  | "unreachable"
  | "timeout"
  | "busy"
  | "noKubeVela"
  | "noNamespace"
  | "notFound"
  | "expired"
  | "conflict"
  | "refused";

export interface ClusterFailure {
  kind: ClusterFailureKind;
  /** Plain text, which may quote the cluster. */
  message: string;
}

export interface ContextsParams {
  /** A list of files that replaces the variable `KUBECONFIG`. Never take it from a workspace's settings. */
  kubeconfig?: string;
}

export interface Contexts {
  /** The files looked for, whether or not they exist. */
  files: string[];
  targets: ClusterTarget[];
  /** kubectl's current context. */
  current?: string;
  /** Why there are no targets. */
  failure?: ClusterFailure;
}

/** Reads the kubeconfig. It runs no program and contacts nothing. */
export const contextsRequest = new RequestType<ContextsParams, Contexts, void>("kubevela/cluster/contexts");

export interface ResourceName {
  apiVersion: string;
  kind: string;
  name: string;
  namespace: string;
}

export interface ApplyPlanParams {
  textDocument: TextDocumentIdentifier;
  target: ClusterTarget;
}

export interface ApplyPlan {
  /** In the order of applying. There are none when the document cannot be read. */
  resources: ResourceName[];
  /** The errors found locally. */
  errors: string[];
  /** Stands for exactly what would be written. */
  digest: string;
}

/** Says what applying the newest text would write, and where. It contacts nothing. */
export const applyPlanRequest = new RequestType<ApplyPlanParams, ApplyPlan, void>(
  "kubevela/cluster/applyPlan",
);

export interface ApplyParams extends ApplyPlanParams {
  /** That of the plan which the user confirmed. If the text has changed since, nothing is written. */
  digest?: string;
  /** The resources that the user has agreed to take over from their other managers. */
  takeOver?: ResourceName[];
}

export interface AppliedResource {
  resource: ResourceName;
  change: "created" | "changed" | "unchanged";
  uid: string;
  generation: number;
  warnings: string[];
}

export interface ApplyFailure extends ClusterFailure {
  /** Absent when the document gave none. */
  resource?: ResourceName;
}

export interface ApplyResult {
  applied: AppliedResource[];
  /** Applying stops at the first failure. */
  failure?: ApplyFailure;
}

/** Applies the newest text, whatever errors the plan lists. */
export const applyRequest = new RequestType<ApplyParams, ApplyResult, void>("kubevela/cluster/apply");

export type Health =
  "healthy" | "unhealthy" | "progressing" | "suspended" | "terminated" | "failed" | "deleting" | "unknown";

/** What is known of an Application's newest version. Nothing in it describes an earlier one. */
export interface ApplicationSummary {
  uid: string;
  name: string;
  namespace: string;
  generation: number;
  health: Health;
  /** The controller's phase, once that is about this version. */
  phase?: string;
  revision?: string;
  message?: string;
  /** Trouble that leaves the health as it is: a step being retried, a failed clean-up. */
  warning?: string;
  components: ComponentSummary[];
  steps: StepSummary[];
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
  traits: TraitSummary[];
}

export interface TraitSummary {
  type: string;
  health: Health;
  message?: string;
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
}

export const applicationsNotification = new NotificationType<ApplicationChanges & { id: number }>(
  "kubevela/cluster/applications",
);
