import {
  NotificationType,
  type Position,
  type Range,
  RequestType,
  type TextDocumentIdentifier,
  type TextEdit,
} from "vscode-languageserver-protocol";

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
  /** Workflow resources, if there are any. */
  workflows?: number;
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

/** The files on disk whose change may alter an answer. */
export const watchedFiles = "**/*.{cue,yaml,yml,json}";
