/** Notifications without buttons. Their text may quote a file or a cluster, so it never becomes a link. */
import * as vscode from "vscode";
import { withoutLinks } from "./text";

export function showInfo(message: string): void {
  void vscode.window.showInformationMessage(withoutLinks(message));
}

export function showWarning(message: string): void {
  void vscode.window.showWarningMessage(withoutLinks(message));
}

export function showError(message: string): void {
  void vscode.window.showErrorMessage(withoutLinks(message));
}

/** Shows `title` in the status bar until `work` is done. */
export async function showProgress<T>(title: string, work: Promise<T>): Promise<T> {
  const options = { location: vscode.ProgressLocation.Window, title: withoutLinks(title) };
  return vscode.window.withProgress(options, () => work);
}
