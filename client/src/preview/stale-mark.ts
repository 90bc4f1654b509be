import * as vscode from "vscode";
import type { PreviewStore } from "./store";

// No badge: the lock of a read-only tab takes its place.
const tabMark: vscode.FileDecoration = {
  tooltip: "Stale: the last good result",
  color: new vscode.ThemeColor("list.warningForeground"),
};

/** Marks a stale preview's tab and fades its text: the comment that says so may be scrolled out of sight. */
export function markStalePreviews(store: PreviewStore): vscode.Disposable {
  const faded = vscode.window.createTextEditorDecorationType({ opacity: "0.5" });

  function fadeStale(): void {
    for (const editor of vscode.window.visibleTextEditors) {
      const { document } = editor;
      editor.setDecorations(faded, store.isStale(document.uri) ? [bodyOf(document)] : []);
    }
  }

  return vscode.Disposable.from(
    faded,
    store.onDidChange(fadeStale),
    vscode.window.onDidChangeVisibleTextEditors(fadeStale),
    // The editor takes up a new text some time after the store announces it.
    vscode.workspace.onDidChangeTextDocument(({ document }) => {
      if (store.isStale(document.uri)) fadeStale();
    }),
    vscode.window.registerFileDecorationProvider({
      onDidChangeFileDecorations: store.onDidChange,
      provideFileDecoration: (uri) => (store.isStale(uri) ? tabMark : undefined),
    }),
  );
}

/** All but the opening comments, which say what is broken. */
function bodyOf(document: vscode.TextDocument): vscode.Range {
  let line = 0;
  while (line < document.lineCount && document.lineAt(line).text.startsWith("#")) line++;
  return new vscode.Range(line, 0, document.lineCount, 0);
}
