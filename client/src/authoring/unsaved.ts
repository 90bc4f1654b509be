import * as vscode from "vscode";

type Language = "cue" | "yaml";

/** `vela def apply` reads a whole folder, so definitions get one without Applications or cases. */
export function amongDefinitions(name: string): string {
  return `definitions/${name}`;
}

/** An empty document that saves as NAME.cue or NAME.yaml below the workspace folder, if there is one. */
export async function openUnsaved(name: string, language: Language): Promise<vscode.TextDocument> {
  const active = vscode.window.activeTextEditor?.document.uri;
  const folder =
    (active && vscode.workspace.getWorkspaceFolder(active.with({ scheme: "file" }))) ??
    vscode.workspace.workspaceFolders?.[0];
  if (folder?.uri.scheme !== "file") return vscode.workspace.openTextDocument({ language });

  let file = vscode.Uri.joinPath(folder.uri, `${name}.${language}`);
  for (let count = 2; await isTaken(file); count++)
    file = vscode.Uri.joinPath(folder.uri, `${name}-${count}.${language}`);
  return vscode.workspace.openTextDocument(file.with({ scheme: "untitled" }));
}

/** Such a document with `text` in it, beside the active editor if there is one. */
export async function showUnsaved(name: string, language: Language, text: string): Promise<void> {
  const column = vscode.window.activeTextEditor && vscode.ViewColumn.Beside;
  const document = await openUnsaved(name, language);
  const edit = new vscode.WorkspaceEdit();
  edit.insert(document.uri, new vscode.Position(0, 0), text);
  await vscode.workspace.applyEdit(edit);
  await vscode.window.showTextDocument(document, column);
}

/** An unsaved document holds its path too. */
async function isTaken(file: vscode.Uri): Promise<boolean> {
  if (vscode.workspace.textDocuments.some(({ uri }) => uri.fsPath === file.fsPath)) return true;
  return vscode.workspace.fs.stat(file).then(
    () => true,
    () => false,
  );
}
