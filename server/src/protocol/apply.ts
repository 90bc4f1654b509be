/** Writing a document to a cluster. */
import { RequestType, type TextDocumentIdentifier, type TextEdit } from "vscode-languageserver-protocol";
import type { Attempt } from "./actions";
import type { ApplicationName, ClusterFailureKind, ClusterTarget, ResourceName } from "./cluster";
import type { ApplicationSummary } from "./health";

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

/** A workspace definition that the document uses, and that the cluster lacks, or whose copy there differs. */
export interface OfferedDefinition {
  resource: ResourceName;
  state: "absent" | "different";
  errors: string[];
  /** Stands for exactly what would be written. */
  digest: string;
}

/** An Application whose edit KubeVela would store but not deploy, or whose `publishVersion` is taken. */
export interface SwallowedEdit {
  resource: ResourceName;
  message: string;
  /** The version is not the running one, but an earlier revision's with another spec, or a tracker's name. */
  isReused?: boolean;
  /** It is a tracker's name, so nothing can ever be deployed under it. */
  isUnusable?: boolean;
  /** A `publishVersion` that no kept revision has. */
  freshVersion: string;
  /** Writes it into the document. Absent if the value is not written there plainly. */
  edit?: TextEdit;
}

/** Its `errors` leave out those about names that the cluster knows. */
export interface ApplyReview extends ApplyPlan {
  definitions: OfferedDefinition[];
  swallowed: SwallowedEdit[];
  /** What would stop the apply after publishing or a remedy, to be settled before the document is edited. */
  obstacles?: ApplyFailure[];
  /** Of the document that was reviewed. */
  version?: number;
  /** Why the cluster could not be asked. */
  failure?: ApplyFailure;
}

export interface ApplyReviewParams extends ApplyPlanParams {
  /** Reviews as if the remedy's `value` were in the document, so that it is edited only after the last question. */
  pending?: Pick<RemedyEditParams, "application" | "remedy"> & Pick<RemedyEdit, "value">;
}

/** Finds what to ask the user before applying. It reads the cluster, and writes nothing. */
export const applyReviewRequest = new RequestType<ApplyReviewParams, ApplyReview, void>(
  "kubevela/cluster/applyReview",
);

export interface ApplyParams extends ApplyPlanParams {
  /** That of the plan which the user confirmed. If the text has changed since, nothing is written. */
  digest?: string;
  /** The resources that the user has agreed to take over from their other managers. */
  takeOver?: ResourceName[];
  /** Those of the review to apply first. If one has changed since, nothing is written. */
  definitions?: readonly Pick<OfferedDefinition, "resource" | "digest">[];
  /** Stores an edit even if an unchanged `publishVersion` keeps it from being deployed. */
  storeOnly?: boolean;
}

export interface AppliedResource {
  resource: ResourceName;
  change: "created" | "changed" | "unchanged";
  uid: string;
  generation: number;
  warnings: string[];
  /** What the controller has made of a definition. */
  definition?: DefinitionOutcome;
  outdated?: Outdated;
}

/** An Application still runs without a definition, Policy or Workflow that was applied with it, or a workspace definition that the cluster has already. */
export interface Outdated {
  /** The one that runs. */
  revision: string;
  /** Its `publishVersion` keeps the controller from making another. */
  isHeld: boolean;
  /** Whole sentences. */
  message: string;
}

export interface DefinitionOutcome {
  /** `unknown` if no controller has answered, or its answer may not be read. */
  state: "ready" | "failed" | "unknown";
  revision?: string;
  /** A whole sentence. */
  message: string;
}

export interface ApplyFailure {
  /** `swallowed` is for an edit under an unchanged `publishVersion`. */
  kind: ClusterFailureKind | "swallowed";
  message: string;
  /** What a webhook or the API server has against the resource's content. */
  objections?: Objection[];
  /** Absent when the document gave none. */
  resource?: ResourceName;
}

export interface Objection {
  /** As the cluster writes it, such as `spec.components[0].name`. */
  field?: string;
  message: string;
}

/** Setting an annotation in the file, and applying that: a new `publishVersion`, or `autoUpdate`. */
export type FileRemedy = "publish" | "autoUpdate";
export type Remedy = "restart" | FileRemedy;

/** An Application that the apply has not set going: it lacks what was changed, or its workflow has ended badly. */
export interface NextStep {
  /** As the Application alone tells it. It need not be one that was applied. */
  application: ApplicationSummary;
  /** Whole sentences. It is that of `outdated`, if there is one. */
  message: string;
  remedies: Remedy[];
  /** Of its file, if that is known. */
  uri?: string;
}

export interface ApplyResult {
  applied: AppliedResource[];
  nextSteps?: NextStep[];
  /** Applying stops at the first failure. */
  failure?: ApplyFailure;
}

/** Applies the newest text, whatever errors the plan lists. */
export const applyRequest = new RequestType<ApplyParams, ApplyResult, void>("kubevela/cluster/apply");

export interface RemedyEditParams extends ApplyPlanParams {
  application: ApplicationName;
  remedy: FileRemedy;
}

export interface RemedyEdit {
  edit: TextEdit;
  /** What the annotation becomes. */
  value: string;
  /** Of the document that the edit is for. */
  version?: number;
}

/** Gives the edit for a remedy. It reads the cluster, and writes nothing. */
export const remedyEditRequest = new RequestType<RemedyEditParams, Attempt<RemedyEdit>, void>(
  "kubevela/cluster/remedyEdit",
);

export interface RevisionChoice {
  application: ResourceName;
  name: string;
  created: string;
  succeeded: boolean;
  current: boolean;
  publishVersion?: string;
}

/** The kept revisions of the document's Applications, each one's newest first. */
export const diffRevisionsRequest = new RequestType<ApplyPlanParams, RevisionChoice[], void>(
  "kubevela/cluster/diffRevisions",
);

export interface DiffParams extends ApplyPlanParams {
  /** Compares that Application alone, with that revision. The default is all that is live. */
  revision?: Pick<RevisionChoice, "application" | "name">;
}

export interface ClusterDiff {
  /** Two YAML streams with the same objects in the same order. They are equal if nothing differs. */
  before: string;
  after: string;
  /** A sentence for each change that would be refused. */
  immutable: string[];
  /** False if some objects could not be rendered or read. The texts say which. */
  complete: boolean;
}

/** Compares the newest text, and the objects that it renders, with the cluster. It writes nothing. */
export const diffRequest = new RequestType<DiffParams, ClusterDiff | { failure: ApplyFailure }, void>(
  "kubevela/cluster/diff",
);
