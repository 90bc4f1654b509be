/** The custom requests and notifications. This is all that the client imports from the server. */
import {
  NotificationType,
  type Position,
  type Range,
  RequestType,
  type TextDocumentIdentifier,
  type TextEdit,
} from "vscode-languageserver-protocol";

/** The client's `kubevela` settings, sent as `initializationOptions` and through `workspace/configuration`. */
export interface Settings {
  definitions?: { paths?: string[] };
  /** `off` leaves syntax errors and formatting of CUE files to another tool. The client resolves `auto`. */
  cue?: { basics?: "on" | "off" };
}

export type PreviewView = "output" | "schema" | "status";

export interface PreviewParams {
  textDocument: TextDocumentIdentifier;
  /** The default is `output`. */
  view?: PreviewView;
}

export interface Preview {
  /** YAML. Comments in it say what is shown, and whether it is stale. */
  text: string;
  /** The file is broken now, and `text` is the last good result. */
  stale: boolean;
}

/** Answers for the newest text of the document. */
export const previewRequest = new RequestType<PreviewParams, Preview, void>("kubevela/preview");

/** Something that previews depend on has changed; ask again for those on show. */
export const previewsChangedNotification = new NotificationType<void>("kubevela/previewsChanged");

/** What a status block's code lens runs, with the document's URI. */
export const previewStatusCommand = "kubevela.previewStatus";

export interface SkippedBranches {
  /** The version of the document that the ranges are in. */
  version: number;
  ranges: Range[];
}

/** The bodies of `if` and `for` that the preview does not evaluate. A document that is not open gives `null`. */
export const skippedBranchesRequest = new RequestType<
  { textDocument: TextDocumentIdentifier },
  SkippedBranches | null,
  void
>("kubevela/skippedBranches");

export interface FormatEmbeddedResult {
  edits: TextEdit[];
  /** Why the document was left alone. */
  errors: string[];
}

/** Formats the CUE in YAML block scalars, or in the multi-line status strings of a CUE file. */
export const formatEmbeddedRequest = new RequestType<
  { textDocument: TextDocumentIdentifier },
  FormatEmbeddedResult,
  void
>("kubevela/formatEmbedded");

export interface ConvertParams {
  textDocument: TextDocumentIdentifier;
  /** Picks one of several definitions. The default is the first. */
  position?: Position;
}

export interface ConvertResult {
  converted?: { language: "cue" | "yaml"; text: string };
  errors: string[];
  /** What the other form has no place for. */
  losses: string[];
}

/** Gives a definition in its other form. */
export const convertRequest = new RequestType<ConvertParams, ConvertResult, void>("kubevela/convert");

export interface FileContents {
  uri: string;
  definitions: number;
  applications: number;
}

/** Says what an open document holds, whenever that changes. It decides which buttons the editor shows. */
export const fileContentsNotification = new NotificationType<FileContents>("kubevela/fileContents");

/**
 * Clones the repositories of the document's `remote` Terraform definitions and reads their variables.
 * It runs git, so send it only when the user asks, in a trusted workspace.
 */
export const fetchTerraformRequest = new RequestType<
  { textDocument: TextDocumentIdentifier },
  { fetched: number; failures: string[] },
  void
>("kubevela/fetchTerraformModules");

// The cluster. A kubeconfig can name programs to run, so send none of these in an untrusted workspace.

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
