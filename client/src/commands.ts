import * as vscode from "vscode";
import { showInfo } from "./notify";

/** A command about one file: the one whose button was clicked, or else the one in the active editor. */
export function registerFileCommand(
  id: string,
  run: (file: vscode.Uri, ...more: unknown[]) => Promise<unknown>,
): vscode.Disposable {
  return vscode.commands.registerCommand(id, async (clicked: unknown, ...more: unknown[]) => {
    // A code lens from the server names its file in a string.
    const named = typeof clicked === "string" ? vscode.Uri.parse(clicked) : clicked;
    const file = named instanceof vscode.Uri ? named : vscode.window.activeTextEditor?.document.uri;
    if (file !== undefined) await run(file, ...more);
    else showInfo("Open a KubeVela definition or Application first.");
  });
}
