/** Opens the next list of completions, as after `type: `, where there is something to choose. */
import * as vscode from "vscode";
import { CompletionRequest, type LanguageClient } from "vscode-languageclient/node";
import { isVelaYaml } from "../server";

export const suggestAgainCommand = "kubevela.suggestAgain";

export function registerSuggestAgain(client: LanguageClient): vscode.Disposable {
  return vscode.Disposable.from(
    vscode.commands.registerCommand(suggestAgainCommand, () => suggestAgain(client)),
    // Tab in the snippet of a new Application ends up here.
    vscode.window.onDidChangeTextEditorSelection(({ textEditor: { document, selection }, kind }) => {
      const { Keyboard, Mouse } = vscode.TextEditorSelectionChangeKind;
      if (kind === Keyboard || kind === Mouse || !selection.isEmpty) return;
      const { text, range } = document.lineAt(selection.active);
      if (/^ +type: $/.test(text) && range.end.isEqual(selection.active) && isVelaYaml(document))
        void suggestAgain(client);
    }),
  );
}

/** The server is asked first. If it has nothing, the editor would list the file's words, and Enter take one. */
async function suggestAgain(client: LanguageClient): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (editor === undefined) return;
  const { document, selection } = editor;
  const found = await client.sendRequest(
    CompletionRequest.type,
    client.code2ProtocolConverter.asTextDocumentPositionParams(document, selection.active),
  );
  const items = Array.isArray(found) ? found : (found?.items ?? []);
  // A default alone is no choice.
  const hasChoice = items.some(({ detail }) => detail !== "default");
  const isWaiting = editor === vscode.window.activeTextEditor && editor.selection.isEqual(selection);
  // As if it opened by itself, so that Enter after a whole value still ends the line.
  if (hasChoice && isWaiting)
    await vscode.commands.executeCommand("editor.action.triggerSuggest", { auto: true });
}
