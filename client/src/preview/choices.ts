/** Asks the server what a file's previews can be narrowed to, and the user which is meant. */
import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { type ApplicationChoices, previewChoicesRequest } from "../../../server/src/protocol";
import { editorOf } from "../editors";

type Range = ApplicationChoices["range"];

export async function choicesIn(client: LanguageClient, source: vscode.Uri): Promise<ApplicationChoices[]> {
  await vscode.workspace.openTextDocument(source);
  return client.sendRequest(previewChoicesRequest, { textDocument: { uri: source.toString() } });
}

/** By line, so that a cursor in the indentation counts. */
export function hasCursor(source: vscode.Uri, { start, end }: Range): boolean {
  const line = editorOf(source)?.selection.active.line ?? -1;
  return line >= start.line && (line < end.line || (line === end.line && end.character > 0));
}

/** Asks only if there is a choice. */
export async function pick<T>(
  options: readonly T[],
  placeHolder: string,
  describe: (option: T) => vscode.QuickPickItem,
): Promise<T | undefined> {
  if (options.length <= 1) return options[0];
  const items = options.map((option) => ({ ...describe(option), option }));
  return (await vscode.window.showQuickPick(items, { placeHolder, matchOnDescription: true }))?.option;
}
