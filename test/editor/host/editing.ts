/** What a user does in the editor, for the suites in this folder. */
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import * as vscode from "vscode";
import type { Api } from "../../../client/src/extension";
import { name, publisher } from "../../../package.json";

export const extension = vscode.extensions.getExtension<Api>(`${publisher}.${name}`)!;

export async function open(file: string) {
  const uri = vscode.Uri.joinPath(vscode.workspace.workspaceFolders![0].uri, file);
  return (await vscode.window.showTextDocument(uri, { preview: false })).document;
}

export function rangeOf(document: vscode.TextDocument, text: string) {
  const offset = document.getText().indexOf(text);
  assert.notEqual(offset, -1, `${document.uri.path} has no ${text}`);
  return new vscode.Range(document.positionAt(offset), document.positionAt(offset + text.length));
}

/** Edits without saving. */
export async function replace(document: vscode.TextDocument, before: string, after: string) {
  const edit = new vscode.WorkspaceEdit();
  edit.replace(document.uri, rangeOf(document, before), after);
  assert.ok(await vscode.workspace.applyEdit(edit));
}

export async function discardEverything() {
  for (const document of vscode.workspace.textDocuments.filter((each) => each.isDirty)) {
    await vscode.window.showTextDocument(document);
    await vscode.commands.executeCommand("workbench.action.revertAndCloseActiveEditor");
  }
  await vscode.commands.executeCommand("workbench.action.closeAllEditors");
}

/** Repeats the assertions until they hold. */
export async function eventually(check: () => unknown) {
  for (let triesLeft = 300; ; triesLeft--) {
    try {
      return await check();
    } catch (error) {
      if (triesLeft === 0) throw error;
      await sleep(100);
    }
  }
}
