import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { convertRequest } from "../../../server/src/protocol";
import { withoutLinks } from "../text";

/** Opens the other form of the definition at the cursor beside it, unsaved. */
export async function convertDefinition(client: LanguageClient, file: vscode.Uri): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  const cursor = editor?.document.uri.toString() === file.toString() ? editor.selection.active : undefined;
  const { converted, errors, losses } = await client.sendRequest(convertRequest, {
    textDocument: { uri: client.code2ProtocolConverter.asUri(file) },
    position: cursor && client.code2ProtocolConverter.asPosition(cursor),
  });
  if (converted === undefined) {
    void vscode.window.showErrorMessage(withoutLinks(`Nothing was converted. ${errors[0] ?? ""}`));
    return;
  }
  const { language, text: content } = converted;
  const document = await vscode.workspace.openTextDocument({ language, content });
  await vscode.window.showTextDocument(document, vscode.ViewColumn.Beside);
  if (losses.length > 0) void vscode.window.showWarningMessage(withoutLinks(losses.join(" ")));
}
