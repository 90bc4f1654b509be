import { RequestType, type TextDocumentIdentifier } from "vscode-languageserver-protocol";

/** What a document is checked against. */
export interface Setup {
  /** The KubeVela release, and what chose it. */
  version: string;
  versionFrom: "settings" | "configuration" | "cluster" | "default";
  /** Where definitions are looked up, the strongest first. */
  sources: { kind: "workspace" | "path" | "cluster" | "chart"; label: string }[];
}

export const setupRequest = new RequestType<{ textDocument: TextDocumentIdentifier }, Setup, void>(
  "kubevela/setup",
);
