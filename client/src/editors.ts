import * as vscode from "vscode";

/** An editor in sight that shows the file: the active one, if several do. */
export function editorOf(uri: vscode.Uri): vscode.TextEditor | undefined {
  return [vscode.window.activeTextEditor, ...vscode.window.visibleTextEditors].find(
    (each) => each?.document.uri.toString() === uri.toString(),
  );
}
