import * as vscode from "vscode";
import { parsePreviewUri, type PreviewAddress, previewUri } from "./address";

/** A new document gets another URI when it is first saved. Its previews move to that, each in its own column. */
export function followFirstSave(): vscode.Disposable {
  return vscode.workspace.onDidSaveTextDocument(async ({ uri: saved }) => {
    for (const { tab, address } of unsavedPreviewsOf(saved)) {
      const options = { viewColumn: tab.group.viewColumn, preserveFocus: true, preview: false };
      await vscode.window.showTextDocument(previewUri({ ...address, source: saved }), options);
    }
    // The editor may have made new objects for its tabs meanwhile.
    const outdated = unsavedPreviewsOf(saved).map(({ tab }) => tab);
    if (outdated.length > 0) await vscode.window.tabGroups.close(outdated, true);
  });
}

function unsavedPreviewsOf(file: vscode.Uri): { tab: vscode.Tab; address: PreviewAddress }[] {
  return vscode.window.tabGroups.all
    .flatMap(({ tabs }) => tabs)
    .flatMap((tab) => {
      const address = tab.input instanceof vscode.TabInputText ? parsePreviewUri(tab.input.uri) : undefined;
      return address?.source.scheme === "untitled" && address.source.fsPath === file.fsPath
        ? { tab, address }
        : [];
    });
}
