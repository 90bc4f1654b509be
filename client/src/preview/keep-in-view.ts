import * as vscode from "vscode";
import type { PreviewStore } from "./store";

/** An editor stays scrolled when its text shrinks, and would show nothing of a short message. */
export function keepPreviewsInView(store: PreviewStore): vscode.Disposable {
  const start = new vscode.Selection(0, 0, 0, 0);
  return vscode.workspace.onDidChangeTextDocument(({ document }) => {
    const preview = store.open(document.uri);
    if (preview === undefined) return;
    const replacesNotice = preview.replacesNotice();
    for (const editor of vscode.window.visibleTextEditors.filter((each) => each.document === document)) {
      const top = editor.visibleRanges[0]?.start.line ?? 0;
      if (replacesNotice || top >= document.lineCount - 1) editor.revealRange(start);
      // The first result would push the cursor from the notice to its own end.
      if (replacesNotice) editor.selection = start;
    }
  });
}
