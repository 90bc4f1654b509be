import { WorkflowGraphStore } from "../features/workflow-graph";
import { workflowGraphRequest } from "../protocol";
import type { Handlers } from "./shell";

export const workflowHandlers: Handlers = ({ connection, documents, workspace }) => {
  const store = new WorkflowGraphStore();
  connection.onRequest(workflowGraphRequest, async ({ textDocument }) => {
    await workspace.ready;
    const file = workspace.file(textDocument.uri);
    return file
      ? store.show(file, workspace)
      : { graphs: [], legend: {}, locations: {}, stale: false, notice: "Open the file to see its workflow." };
  });
  documents.onDidClose(({ document }) =>
    store.forget(workspace.file(document.uri)?.source.uri ?? document.uri),
  );
  return {};
};
