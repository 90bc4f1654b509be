/** Adds a case to its file: to the editor's text if that has unsaved edits, and else to the bytes on disk. */
import { isUtf8 } from "node:buffer";
import { setTimeout as sleep } from "node:timers/promises";
import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { type AddCaseParams, addCaseRequest, type Refusable } from "../../../server/src/protocol";

type Addition = Omit<AddCaseParams, "text">;

const changedMeanwhile = { refusal: "The file changed meanwhile. Try again." };

/** Gives the line of the new case. */
export async function writeCase(
  client: LanguageClient,
  file: vscode.Uri,
  addition: Addition,
): Promise<Refusable<number>> {
  try {
    const open = documentOf(file);
    return await (open?.isDirty ? inEditor(client, open, addition) : onDisk(client, file, addition));
  } catch (error) {
    return { refusal: error instanceof Error ? error.message : String(error) };
  }
}

/** Whether to save the other edits is for the user to say, so the document stays unsaved. */
async function inEditor(
  client: LanguageClient,
  document: vscode.TextDocument,
  addition: Addition,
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
  return isApplied ? { value: value.line } : changedMeanwhile;
}

/** Saving through the editor would run formatters, and make all line breaks alike. */
async function onDisk(
  client: LanguageClient,
  file: vscode.Uri,
  addition: Addition,
): Promise<Refusable<number>> {
  const before = await bytesOf(file);
  if (!isUtf8(before) || before.includes(0)) return { refusal: "The file is not in UTF-8." };
  let text = before.toString();
  const { value, refusal } = await client.sendRequest(addCaseRequest, { ...addition, text });
  if (value === undefined) return { refusal };
  for (const edit of value.edits.toReversed())
    text = text.slice(0, edit.span.start) + edit.text + text.slice(edit.span.end);

  const open = documentOf(file);
  const version = open?.version;
  if (!before.equals(await bytesOf(file)) || open?.isDirty) return changedMeanwhile;
  await vscode.workspace.fs.writeFile(file, Buffer.from(text));
  // Until the editor has read the file again, the new line is not there to be shown.
  for (let tries = 0; open && open.version === version && tries < 40; tries++) await sleep(50);
  return { value: value.line };
}

/** None, if there is no such file. */
async function bytesOf(file: vscode.Uri): Promise<Buffer> {
  try {
    return Buffer.from(await vscode.workspace.fs.readFile(file));
  } catch (error) {
    if (error instanceof vscode.FileSystemError && error.code === "FileNotFound") return Buffer.alloc(0);
    throw error;
  }
}

function documentOf(file: vscode.Uri): vscode.TextDocument | undefined {
  return vscode.workspace.textDocuments.find(({ uri }) => uri.toString() === file.toString());
}
