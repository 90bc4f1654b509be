/** Adds a case to its file: to the editor's text if that has unsaved edits, and else to the bytes on disk. */
import { setTimeout as sleep } from "node:timers/promises";
import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { addCaseRequest, type NewCase, type Refusable, writeCaseRequest } from "../../../server/src/protocol";

/** Gives the line of the new case. */
export async function writeCase(
  client: LanguageClient,
  file: vscode.Uri,
  addition: NewCase,
): Promise<Refusable<number>> {
  const open = vscode.workspace.textDocuments.find(({ uri }) => uri.toString() === file.toString());
  if (open?.isDirty) return inEditor(client, open, addition);

  // Saving through the editor would run formatters, and make all line breaks alike.
  const version = open?.version;
  const written = await client.sendRequest(writeCaseRequest, { ...addition, file: file.toString() });
  // Until the editor has read the file again, the new line is not there to be shown.
  for (let tries = 0; !written.refusal && open && open.version === version && tries < 40; tries++)
    await sleep(50);
  return written;
}

/** Whether to save the other edits is for the user to say, so the document stays unsaved. */
async function inEditor(
  client: LanguageClient,
  document: vscode.TextDocument,
  addition: NewCase,
): Promise<Refusable<number>> {
  const { version } = document;
  const { value, refusal } = await client.sendRequest(addCaseRequest, {
    ...addition,
    text: document.getText(),
  });
  if (value === undefined) return { refusal };
  const edit = new vscode.WorkspaceEdit();
  for (const { span, text } of value.edits)
    edit.replace(
      document.uri,
      new vscode.Range(document.positionAt(span.start), document.positionAt(span.end)),
      text,
    );
  const isApplied = document.version === version && (await vscode.workspace.applyEdit(edit));
  return isApplied ? { value: value.line } : { refusal: "The file changed meanwhile. Try again." };
}
