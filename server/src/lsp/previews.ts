import { ErrorCodes, ResponseError } from "vscode-languageserver";
import { URI, Utils } from "vscode-uri";
import type { Problem } from "../base/problem";
import { isPreviewView, Previews } from "../features/preview";
import { fetchRemoteModule } from "../features/schema";
import { comment } from "../features/text";
import { fetchTerraformRequest, type Preview, previewRequest, type PreviewView } from "../protocol";
import { rangeOf } from "../workspace/positions";
import type { Handlers } from "./shell";

export const previewHandlers: Handlers = (shell) => {
  const { connection, documents, workspace, revisions } = shell;
  const previews = new Previews(describe);

  function describe({ location, message }: Problem): string {
    const { start } = rangeOf(workspace.file(location.uri), location);
    return `${Utils.basename(URI.parse(location.uri))}:${start.line + 1}: ${message}`;
  }

  function show(uri: string, view: PreviewView): Promise<Preview> {
    return revisions.onNewest(async (core) => {
      const file = workspace.file(uri);
      return file
        ? previews.show(core, file, view)
        : { text: comment("Open the file to see its preview."), stale: false };
    });
  }

  connection.onRequest(previewRequest, ({ textDocument, view = "output" }) => {
    if (!isPreviewView(view))
      throw new ResponseError(ErrorCodes.InvalidParams, "view must be output, schema or status.");
    return show(textDocument.uri, view);
  });

  connection.onRequest(fetchTerraformRequest, async ({ textDocument }) => {
    const definitions = workspace.file(textDocument.uri)?.definitions ?? [];
    const results = [];
    for (const definition of definitions) results.push(await fetchRemoteModule(revisions.core, definition));
    shell.changed();
    return {
      fetched: results.filter(({ fetched }) => fetched).length,
      failures: results.flatMap(({ problems }) => problems.map(({ message }) => message)),
    };
  });

  documents.onDidClose(({ document }) => previews.forget(document.uri));
  return {};
};
