import { type Location, RequestType, type TextDocumentIdentifier } from "vscode-languageserver-protocol";
import type { GraphPage } from "./graph";

export interface WorkflowGraphs extends GraphPage {
  /** Where each node is written, by its id. */
  locations: Record<string, Location>;
}

/** A graph for each Application and Workflow in the newest text. Ask again after `kubevela/previewsChanged`. */
export const workflowGraphRequest = new RequestType<
  { textDocument: TextDocumentIdentifier },
  WorkflowGraphs,
  void
>("kubevela/workflowGraph");
