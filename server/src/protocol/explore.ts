import {
  type Range,
  RequestType,
  type TextDocumentIdentifier,
  type WorkDoneProgressParams,
} from "vscode-languageserver-protocol";
import type { DraftCase } from "./case-inputs";

export interface ExploreParams extends WorkDoneProgressParams {
  textDocument: TextDocumentIdentifier;
  /** The name of one of the file's definitions. The default is all of them. */
  definition?: string;
  seed?: number;
}

export interface Explorable {
  definition: string;
  /** Of its name. */
  anchor: Range;
  /** Absent until this very text has been explored. */
  result?: ExploreResult;
}

export interface ExploreResult {
  branches: number;
  reached: number;
  /** A sentence or two. */
  summary: string;
  failures: ExploreFailure[];
}

export interface ExploreFailure {
  range: Range;
  code: string;
  message: string;
  /** Has the smallest properties that cause it. */
  case: DraftCase;
}

/**
 * Searches for properties that break definitions. What it finds is also published as diagnostics, until the text
 * changes. An edit during the search ends it with `ContentModified`.
 */
export const exploreRequest = new RequestType<ExploreParams, Explorable[], void>("kubevela/explore");

/** The file's definitions that have a template, with what is known of each. It evaluates nothing. */
export const explorablesRequest = new RequestType<
  { textDocument: TextDocumentIdentifier },
  Explorable[],
  void
>("kubevela/explorables");
