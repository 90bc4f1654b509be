import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { convertRequest } from "../../../server/src/protocol";
import { showError, showWarning } from "../notify";
import { showUnsaved } from "./unsaved";

/** Where the server writes the name. One that would not make a plain file name does not match. */
const namePatterns = {
  cue: /^"?(?!template\b)(\w[\w.-]*)"?: \{/m,
  yaml: /^ {2}name: ["']?(\w[\w.-]*)["']?$/m,
};

/** Opens the other form of the definition at the cursor beside it, unsaved. */
export async function convertDefinition(client: LanguageClient, file: vscode.Uri): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  const cursor = editor?.document.uri.toString() === file.toString() ? editor.selection.active : undefined;
  const { converted, errors, losses } = await client.sendRequest(convertRequest, {
    textDocument: { uri: client.code2ProtocolConverter.asUri(file) },
    position: cursor && client.code2ProtocolConverter.asPosition(cursor),
  });
  if (converted === undefined) {
    showError(`Nothing was converted. ${errors[0] ?? ""}`);
    return;
  }
  const { language, text } = converted;
  await showUnsaved(namePatterns[language].exec(text)?.[1] ?? "definition", language, text);
  if (losses.length > 0) showWarning(losses.join(" "));
}
