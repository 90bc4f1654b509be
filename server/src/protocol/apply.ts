/** Writing a document to a cluster. */
import { RequestType, type TextDocumentIdentifier } from "vscode-languageserver-protocol";
import type { ClusterFailure, ClusterTarget, ResourceName } from "./cluster";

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
