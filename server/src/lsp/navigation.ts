/** Definitions, references, highlights and rename. They answer from syntax alone. */
import {
  DocumentHighlightKind,
  type Location as LspLocation,
  LSPErrorCodes,
  ResponseError,
  type TextDocumentPositionParams,
  type TextEdit,
} from "vscode-languageserver";
import type { Location } from "../base/span";
import { goToDefinition } from "../features/definition";
import { highlights } from "../features/highlights";
import { references } from "../features/references";
import { prepareRename, type Refusal, rename } from "../features/rename";
import type { Environment } from "../vela/environment";
import type { VelaFile } from "../vela/model";
import { rangeOf } from "../workspace/positions";
import { showWarning } from "./messages";
import { type Handlers, openFile } from "./shell";

export const navigationHandlers: Handlers = (shell) => {
  const { connection, workspace } = shell;

  async function ask<Answer>(
    { textDocument, position }: TextDocumentPositionParams,
    feature: (file: VelaFile, offset: number, environment: Environment) => Answer,
  ): Promise<Answer | undefined> {
    const open = await openFile(shell, textDocument);
    return open && feature(open.file, open.document.offsetAt(position), workspace);
  }

  function place(location: Location): LspLocation {
    return { uri: location.uri, range: rangeOf(workspace.file(location.uri), location) };
  }

  connection.onDefinition(async (params) => {
    await workspace.ready;
    return (await ask(params, goToDefinition))?.map(place) ?? null;
  });

  connection.onReferences(async (params) => {
    await workspace.ready;
    const found = await ask(params, (...at) => references(...at, params.context.includeDeclaration));
    return found?.map(place) ?? null;
  });

  connection.onDocumentHighlight(async (params) => {
    const found = (await ask(params, highlights)) ?? [];
    // Without an answer the editor highlights equal words, which suits YAML.
    if (found.length === 0) return null;
    return found.map((each) => ({
      range: place(each).range,
      kind: each.access === "write" ? DocumentHighlightKind.Write : DocumentHighlightKind.Read,
    }));
  });

  connection.onPrepareRename(async (params) => {
    await workspace.ready;
    const found = await ask(params, prepareRename);
    if (!found || "refusal" in found) return refused(found);
    return {
      range: place({ uri: params.textDocument.uri, span: found.span }).range,
      placeholder: found.name,
    };
  });

  connection.onRenameRequest(async (params) => {
    await workspace.ready;
    const found = await ask(params, (...at) => rename(...at, params.newName));
    if (!found || "refusal" in found) return refused(found);
    if (found.notice) showWarning(connection, found.notice);
    const changes: Record<string, TextEdit[]> = {};
    for (const edit of found.edits)
      (changes[edit.uri] ??= []).push({ range: place(edit).range, newText: edit.text });
    return { changes };
  });

  return {
    definitionProvider: true,
    referencesProvider: true,
    documentHighlightProvider: true,
    renameProvider: { prepareProvider: true },
  };
};

function refused(answer: Refusal | undefined): ResponseError | null {
  return answer ? new ResponseError(LSPErrorCodes.RequestFailed, answer.refusal) : null;
}
