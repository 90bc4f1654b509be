import * as vscode from "vscode";
import type { FileContentsTracker } from "../contents";
import { parsePreviewUri } from "../preview/address";

/** Only a definition's output and status have cases. The focus mostly stays in the source, so all in sight count. */
export function showCaseButtons(contents: FileContentsTracker): vscode.Disposable {
  function update(): void {
    const isShown = vscode.window.visibleTextEditors.some(({ document: { uri } }) => {
      const address = parsePreviewUri(uri);
      return address && address.view !== "schema" && contents.get(address.source)?.definitions;
    });
    void vscode.commands.executeCommand("setContext", "kubevela.previewsDefinition", isShown);
  }
  return vscode.Disposable.from(
    vscode.window.onDidChangeVisibleTextEditors(update),
    contents.onDidChange(update),
  );
}
