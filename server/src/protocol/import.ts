import { RequestType } from "vscode-languageserver-protocol";

export interface ImportParams {
  /** Kubernetes manifests, as YAML or JSON. */
  text: string;
  /** The definition's. The default is that of the workload. */
  name?: string;
}

export interface ImportRemark {
  severity: "error" | "warning" | "info" | "hint";
  message: string;
  /** In the text that was sent, counted from 0. */
  line?: number;
}

export interface ImportResult {
  /** In CUE. There is none if a remark is an error. */
  definition?: { name: string; text: string };
  remarks: ImportRemark[];
}

/** Turns manifests into a component definition. It writes nothing. */
export const importRequest = new RequestType<ImportParams, ImportResult, void>("kubevela/import");
