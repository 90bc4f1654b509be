/** Cases as tests: listing them, running them, and accepting what they give. */
import {
  type Location,
  type PartialResultParams,
  ProgressType,
  type Range,
  RequestType,
  RequestType0,
  type TextEdit,
} from "vscode-languageserver-protocol";
import type { CaseCommandArguments, SavedCase } from "./case-inputs";

export interface TestFile {
  uri: string;
  /** The first fault that lies outside its cases. */
  error?: string;
  cases: TestCase[];
}

export interface TestCase {
  /** Starts with `case `. It is unique in its file, and kept while the case keeps its name. */
  id: string;
  /** It starts with that of its definition, if the file tests several. */
  name: string;
  range: Range;
  /** Absent if its definition is not found. */
  preview?: CaseCommandArguments<SavedCase>;
  /** A digest of all that the result depends on. A result with another stamp is out of date. */
  stamp: string;
}

/** Every case file, with unsaved edits. Ask again after `kubevela/previewsChanged`. */
export const testFilesRequest = new RequestType0<TestFile[], void>("kubevela/testFiles");

export interface TestTarget {
  uri: string;
  /** Without one, the file itself, which fails if it has an `error`. */
  id?: string;
}

export interface TestResult extends TestTarget {
  /** `errored` could not be judged, and `skipped` no longer exists. */
  state: "passed" | "failed" | "errored" | "skipped";
  stamp?: string;
  milliseconds?: number;
  messages: TestMessage[];
}

export interface TestMessage {
  text: string;
  location: Location;
  /** YAML of the field that differs. What was not expected is left out of `actual`. */
  diff?: { expected: string; actual: string };
}

export interface TestCoverage {
  uri: string;
  /** The templates and status blocks. */
  blocks: CoveredCode[];
  /** Each `if` and `for`, with the ways out of it. */
  decisions: (CoveredCode & { branches: CoveredCode[] })[];
}

export interface CoveredCode {
  label: string;
  range: Range;
  /** How many cases came here. */
  count: number;
}

export interface RunTestsParams extends PartialResultParams {
  targets: TestTarget[];
  coverage?: boolean;
}

export interface TestRunReport {
  /** Empty with a `partialResultToken`, because each has then been sent as `testProgress`. */
  results: TestResult[];
  coverage: TestCoverage[];
}

export const testProgress = new ProgressType<TestResult>();

/** Runs the targets in order. */
export const runTestsRequest = new RequestType<RunTestsParams, TestRunReport, void>("kubevela/runTests");

export interface AcceptResultsParams {
  uri: string;
  /** Each with the stamp of the result that the user has seen, if any. */
  cases: { id: string; stamp?: string }[];
}

/** `version` is that of the open document. There are no edits if nothing differs. */
export type Acceptance = { edits: TextEdit[]; version?: number } | { refusal: string };

/** The edits after which the cases expect what they give. */
export const acceptResultsRequest = new RequestType<AcceptResultsParams, Acceptance, void>(
  "kubevela/acceptResults",
);
