import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { formatEmbeddedRequest } from "../../../server/src/protocol";
import { showWarning } from "../notify";

/** A command and no formatter, so that YAML keeps the formatter it has. */
export async function formatEmbedded(client: LanguageClient, file: vscode.Uri): Promise<void> {
  const document = await vscode.workspace.openTextDocument(file);
  const { version } = document;
  const { edits, errors } = await client.sendRequest(formatEmbeddedRequest, {
    textDocument: client.code2ProtocolConverter.asTextDocumentIdentifier(document),
  });
  if (errors.length > 0) {
    showWarning(`Nothing was formatted: ${errors[0]}`);
    return;
  }
  const edit = new vscode.WorkspaceEdit();
  edit.set(file, await client.protocol2CodeConverter.asTextEdits(edits));
  if (document.version === version) await vscode.workspace.applyEdit(edit);
}
