import * as vscode from "vscode";
import { withoutLinks } from "../text";

/** Shows `title` in the status bar until `work` is done. */
export async function showing<T>(title: string, work: Promise<T>): Promise<T> {
  return vscode.window.withProgress(
    { location: vscode.ProgressLocation.Window, title: withoutLinks(title) },
    () => work,
  );
}
