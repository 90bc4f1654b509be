import * as vscode from "vscode";

/** A command about one file: the one whose button was clicked, or else the one in the active editor. */
export function registerFileCommand(id: string, run: (file: vscode.Uri) => Promise<void>): vscode.Disposable {
  return vscode.commands.registerCommand(id, async (clicked: unknown) => {
    const file = clicked instanceof vscode.Uri ? clicked : vscode.window.activeTextEditor?.document.uri;
    if (file !== undefined) await run(file);
    else void vscode.window.showInformationMessage("Open a KubeVela definition or Application first.");
  });
}
