import { ErrorCodes, type Range, ResponseError } from "vscode-languageserver";
import { URI, Utils } from "vscode-uri";
import type { Problem } from "../base/problem";
import type { Span } from "../base/span";
import type { Core } from "../features/core";
import { isPreviewView, Previews } from "../features/preview";
import { choicesOf } from "../features/preview-choices";
import { keyOf } from "../features/preview-part";
import { fetchRemoteModule } from "../features/schema";
import { comment } from "../features/text";
import {
  type ApplicationChoices,
  type CaseInput,
  fetchTerraformRequest,
  type Preview,
  previewChoicesRequest,
  type PreviewPart,
  previewRequest,
  type PreviewView,
} from "../protocol";
import type { Application, VelaFile } from "../vela/model";
import { rangeOf } from "../workspace/positions";
import { previewPartOf } from "./preview-part";
import type { Handlers } from "./shell";

async function choicesIn(core: Core, file: VelaFile, application: Application): Promise<ApplicationChoices> {
  const range = (span: Span): Range => rangeOf(file, { uri: file.source.uri, span });
  const { span, anchor, placements, components } = await choicesOf(core, application);
  return {
    application: keyOf(application, file),
    range: range(span),
    anchor: range(anchor),
    placements,
    components: components.map(({ name, span, anchor, written, variants }) => ({
      name,
      range: range(span),
      anchor: range(anchor),
      written: written.map(({ type, span }) => ({ type, range: range(span) })),
      variants,
    })),
  };
}

export const previewHandlers: Handlers = (shell) => {
  const { connection, documents, workspace, revisions } = shell;
  const previews = new Previews(describe);

  function describe({ location, message }: Problem): string {
    const { start } = rangeOf(workspace.file(location.uri), location);
    return `${Utils.basename(URI.parse(location.uri))}:${start.line + 1}: ${message}`;
  }

  function show(uri: string, view: PreviewView, part: PreviewPart, input: CaseInput): Promise<Preview> {
    return revisions.onNewest(async (core) => {
      const file = workspace.file(uri);
      const chosen = file && shell.chosenCases.find(file, input);
      return file
        ? previews.show(core, file, view, part, shell.liveInputs.get(uri), chosen)
        : { text: comment("Open the file to see its preview."), stale: false };
    });
  }

  connection.onRequest(previewRequest, (params) => {
    const { textDocument, view = "output", application, placement, stage, ...input } = params;
    if (!isPreviewView(view))
      throw new ResponseError(ErrorCodes.InvalidParams, "view must be output, schema or status.");
    if (stage && !(Number.isInteger(stage.traits) && stage.traits >= 0))
      throw new ResponseError(ErrorCodes.InvalidParams, "stage.traits must be a whole number, 0 or more.");
    const part = previewPartOf({ application, placement, stage });
    return show(textDocument.uri, view, part, input);
  });

  connection.onRequest(previewChoicesRequest, ({ textDocument: { uri } }) =>
    revisions.onNewest(async (core) => {
      const file = workspace.file(uri);
      const all = [];
      if (file)
        for (const application of file.applications) all.push(await choicesIn(core, file, application));
      return all;
    }),
  );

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
