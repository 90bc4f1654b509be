import {
  type Location,
  type ProgressToken,
  type Range,
  RequestType,
  type TextDocumentIdentifier,
} from "vscode-languageserver-protocol";
import type { ClusterTarget } from "./cluster";

export interface DefinitionUsers {
  name: string;
  /** Of the name. */
  range: Range;
  applications: number;
  /** Each `type` that names it. */
  locations: Location[];
}

/** The workspace's Applications that use each definition of a file. Ask again after `kubevela/previewsChanged`. */
export const definitionUsersRequest = new RequestType<
  { textDocument: TextDocumentIdentifier },
  DefinitionUsers[],
  void
>("kubevela/definitionUsers");

/** Whether a file lies in a git work tree, and so can be compared with a revision. It runs no program. */
export const isInWorkTreeRequest = new RequestType<{ textDocument: TextDocumentIdentifier }, boolean, void>(
  "kubevela/isInWorkTree",
);

export type ImpactBaseline =
  { kind: "git"; revision: string } | { kind: "file"; uri: string } | { kind: "cluster" };

export interface ImpactParams {
  textDocument: TextDocumentIdentifier;
  against: ImpactBaseline;
  /** Its Applications are rendered too. A comparison with the cluster needs it. */
  target?: ClusterTarget;
  workDoneToken?: ProgressToken;
}

export type ParameterChangeKind = "removed" | "required" | "narrowed" | "default" | "widened" | "added";

/** The gravest comes first. `warned` has the same objects and a new warning; those after it owe nothing to the edit. */
export const impactVerdicts = [
  "breaks",
  "restarts",
  "changes",
  "warned",
  "unchecked",
  "alreadyBroken",
  "unchanged",
] as const;
export type ImpactVerdict = (typeof impactVerdicts)[number];

export interface ImpactReason {
  severity: "error" | "warning" | "info" | "hint";
  message: string;
  location?: Location;
}

export interface ApplicationImpact {
  name: string;
  namespace: string;
  /** One on the cluster has none. */
  location?: Location;
  verdict: ImpactVerdict;
  reasons: ImpactReason[];
  /** The objects that differ, as YAML, with secrets masked. */
  diff?: { before: string; after: string };
}

export interface DefinitionImpact {
  name: string;
  location: Location;
  /** Such as `HEAD`. */
  against: string;
  /** Why there is no comparison, or what it leaves out. */
  reasons: ImpactReason[];
  parameters: { kind: ParameterChangeKind; path: string; detail: string; location?: Location }[];
  applications: ApplicationImpact[];
}

export type ImpactResult = { definitions: DefinitionImpact[] } | { failure: string };

/** Compares the newest text of each definition in a file with another version. */
export const impactRequest = new RequestType<ImpactParams, ImpactResult, void>("kubevela/impact");
