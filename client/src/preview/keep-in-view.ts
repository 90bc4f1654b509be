import * as vscode from "vscode";
import { previewScheme } from "./address";

/** An editor stays scrolled when its text shrinks, and would show nothing of a short message. */
export function keepPreviewsInView(): vscode.Disposable {
  return vscode.workspace.onDidChangeTextDocument(({ document, contentChanges: [change] }) => {
    if (document.uri.scheme !== previewScheme) return;
    const replacesNotice =
      change && change.range.end.line <= 1 && change.text.trim() === document.getText().trim();
    for (const editor of vscode.window.visibleTextEditors.filter((each) => each.document === document)) {
      const top = editor.visibleRanges[0]?.start.line ?? 0;
      if (top >= document.lineCount - 1) editor.revealRange(new vscode.Range(0, 0, 0, 0));
      // The first result would push the cursor from a one-line notice to its own end.
      if (replacesNotice) editor.selection = new vscode.Selection(0, 0, 0, 0);
    }
  });
}
