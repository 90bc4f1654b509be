/** Acting on a live Application, and looking into it. Every string is plain text. */
import { NotificationType, RequestType, type TextDocumentIdentifier } from "vscode-languageserver-protocol";
import type { ApplicationName, ClusterFailure, ClusterTarget, LiveName } from "./cluster";
import type { ApplicationSummary, StepSummary, WorkflowAction } from "./health";

/** One made later under the same name has another `uid`, and is never touched. */
export interface ApplicationIdentity extends ApplicationName {
  uid: string;
}

export interface ApplicationParams {
  target: ClusterTarget;
  application: ApplicationIdentity;
}

export type Attempt<T> = { value: T; failure?: undefined } | { value?: undefined; failure: ClusterFailure };

export interface ActionReport {
  message: string;
  warnings: string[];
}

/** Where a workflow waits. To resume it is to approve just this. */
export interface Pause {
  revision?: string;
  /** The names of the suspended steps. */
  steps: string[];
}

export function pauseOf({ revision, steps }: ApplicationSummary): Pause {
  const suspended = ({ name, health, subSteps }: StepSummary): string[] => [
    ...(health === "suspended" ? [name] : []),
    ...subSteps.flatMap(suspended),
  ];
  return { revision, steps: steps.flatMap(suspended).sort() };
}

export const operateWorkflowRequest = new RequestType<
  /** Only `suspend` and `resume` take a `step`. A `resume` is refused unless the workflow is still as `shown`. */
  ApplicationParams & { action: WorkflowAction; step?: string; shown?: Pause },
  Attempt<ActionReport>,
  void
>("kubevela/cluster/operateWorkflow");

export const deleteApplicationRequest = new RequestType<ApplicationParams, Attempt<ActionReport>, void>(
  "kubevela/cluster/deleteApplication",
);

export interface RevisionEntry {
  name: string;
  created?: string;
  publishVersion?: string;
  /** How its workflow ended, if that is recorded. */
  outcome?: string;
  isCurrent: boolean;
}

/** The newest comes first. */
export const revisionHistoryRequest = new RequestType<ApplicationParams, Attempt<RevisionEntry[]>, void>(
  "kubevela/cluster/revisionHistory",
);

export interface RollbackPlan {
  /** What will happen, a sentence or two each. */
  effects: string[];
  /** Stands for the Application and the revision as they were when the plan was made. */
  digest: string;
}

export const rollbackPlanRequest = new RequestType<
  ApplicationParams & { revision: string },
  Attempt<RollbackPlan>,
  void
>("kubevela/cluster/rollbackPlan");

export const rollBackRequest = new RequestType<
  ApplicationParams & { revision: string; digest: string },
  Attempt<ActionReport>,
  void
>("kubevela/cluster/rollBack");

/** Something in a cluster that can be read as text. */
export type ClusterDocument =
  | { type: "object"; object: LiveName }
  | { type: "outputs"; application: ApplicationIdentity; step?: string }
  | { type: "revision"; application: ApplicationIdentity; revision: string; part: RevisionPart };

export type RevisionPart = "application" | "objects";

export interface DocumentParams {
  target: ClusterTarget;
  document: ClusterDocument;
}

/** Step outputs are CUE, and the rest is YAML. With `reveal` the answer has secrets: do not log or store it. */
export const readDocumentRequest = new RequestType<
  DocumentParams & { reveal?: boolean },
  Attempt<{ text: string; hasSecrets: boolean }>,
  void
>("kubevela/cluster/readDocument");

/** Chosen by the client, and unique among all that it follows. */
export interface StreamId {
  id: number;
}

/** Sends `documentChangedNotification` whenever the document is worth reading again. */
export const followDocumentRequest = new RequestType<DocumentParams & StreamId, void, void>(
  "kubevela/cluster/followDocument",
);

export const documentChangedNotification = new NotificationType<StreamId>("kubevela/cluster/documentChanged");

/** A component, in one place or in all. */
export interface ComponentPlace {
  name: string;
  cluster?: string;
  namespace?: string;
}

/** The pods of the resource, or else of the component, or else of the whole Application. */
export interface LogScope {
  application: ApplicationIdentity;
  component?: ComponentPlace;
  resource?: LiveName;
}

export const followLogsRequest = new RequestType<LogScope & StreamId & { target: ClusterTarget }, void, void>(
  "kubevela/cluster/followLogs",
);

/** Neither field has a control character, except for tabs. */
export interface LogLine {
  /** `pod/container`, after the cluster unless that is the hub. */
  source?: string;
  text: string;
  /** It is about the log, and not from it. */
  isNote?: boolean;
}

/** Waits for lines, and gives none once the stream has ended. Logs are read only as fast as they are asked for. */
export const readLogsRequest = new RequestType<StreamId, LogLine[], void>("kubevela/cluster/readLogs");

/** Ends the following of a document, of logs, or of a status preview's input. */
export const unfollowRequest = new RequestType<StreamId, void, void>("kubevela/cluster/unfollow");

/** A live component, or one of its traits. */
export interface LiveUse {
  application: ApplicationIdentity;
  component: ComponentPlace;
  kind: "component" | "trait";
  type: string;
}

/** Where the cluster uses the definitions of a document. */
export const liveUsesRequest = new RequestType<
  { target: ClusterTarget; textDocument: TextDocumentIdentifier },
  Attempt<LiveUse[]>,
  void
>("kubevela/cluster/liveUses");

/**
 * Adds the live objects of `use` to the status preview of a document: the one given, or else the one that
 * defines the type. The answer names it.
 */
export const followLiveStatusRequest = new RequestType<
  StreamId & { target: ClusterTarget; use: LiveUse; textDocument?: TextDocumentIdentifier },
  Attempt<TextDocumentIdentifier>,
  void
>("kubevela/cluster/followLiveStatus");
