import { type Location, RequestType, type TextDocumentIdentifier } from "vscode-languageserver-protocol";

/** The client's `kubevela` settings, sent as `initializationOptions` and through `workspace/configuration`. */
export interface Settings {
  definitions?: { paths?: string[] };
  /** `off` leaves syntax errors and formatting of CUE files to another tool. The client resolves `auto`. */
  cue?: { basics?: "on" | "off" };
  /** When `false`, a `.vela-ls.yaml` may name nothing outside the workspace. */
  trusted?: boolean;
  /** The cluster whose cached definitions serve while none is connected. */
  lastCluster?: { context: string; server: string; namespace: string };
}

export interface ListedDefinition {
  location: Location;
  source: { kind: "workspace" | "path" | "cluster" | "chart"; label: string };
  /** As in `web@v1.2.0`, without the `v`. */
  revision?: string;
  /** It answers only to a type that names its revision. */
  isSnapshot: boolean;
  description?: string;
}

/** Everything of one kind and name. */
export interface DefinitionName {
  kind: "component" | "trait" | "policy" | "workflow-step" | "workload";
  name: string;
  /** What the name resolves to. */
  hit?: ListedDefinition;
  others: ListedDefinition[];
}

/** The catalog by kind and name, as seen from a document. */
export const definitionsRequest = new RequestType<
  { textDocument?: TextDocumentIdentifier },
  DefinitionName[],
  void
>("kubevela/definitions");

export type FetchChartResult = { version: string; definitions: number } | { failure: string };

/** Downloads the built-in definitions into the cache. Send it only when the user asks. */
export const fetchChartRequest = new RequestType<{ repository?: string }, FetchChartResult, void>(
  "kubevela/fetchBuiltIns",
);
