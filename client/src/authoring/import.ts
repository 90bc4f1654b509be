/** Opens the component definition for some Kubernetes manifests, unsaved. */
import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { type ImportRemark, importRequest } from "../../../server/src/protocol";
import { showError, showInfo } from "../notify";
import { withoutLinks } from "../text";
import { amongDefinitions, showUnsaved } from "./unsaved";

/** The selection, or else the whole file. */
export async function importFromEditor(client: LanguageClient): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (editor === undefined) {
    showInfo("Open a file with Kubernetes manifests first.");
    return;
  }
  const { document, selection } = editor;
  if (selection.isEmpty) return importText(client, document.getText());
  // Blanks stand for what comes before, so that lines keep their numbers and the first keeps its indentation.
  const { line, character } = selection.start;
  return importText(client, "\n".repeat(line) + " ".repeat(character) + document.getText(selection));
}

export async function importClipboard(client: LanguageClient): Promise<void> {
  return importText(client, await vscode.env.clipboard.readText());
}

async function importText(client: LanguageClient, text: string): Promise<void> {
  const { definition, remarks } = await client.sendRequest(importRequest, { text });
  if (definition === undefined) {
    const error = remarks.find(({ severity }) => severity === "error");
    showError(`Nothing was imported. ${error ? worded(error) : ""}`);
    return;
  }
  await showUnsaved(amongDefinitions(definition.name), "cue", definition.text);
  void showRemarks(client.outputChannel, definition.name, remarks);
}

/** The gravest in a notification, and all of them on request. */
async function showRemarks(
  output: vscode.OutputChannel,
  name: string,
  remarks: ImportRemark[],
): Promise<void> {
  const warning = remarks.find(({ severity }) => severity === "warning");
  const first = warning ?? remarks[0];
  if (first === undefined) return;
  const show = warning ? vscode.window.showWarningMessage : vscode.window.showInformationMessage;
  const buttons = remarks.length > 1 ? [`Show All ${remarks.length} Remarks`] : [];
  if ((await show(withoutLinks(first.message), ...buttons)) === undefined) return;
  output.appendLine([`On importing ${name}:`, ...remarks.map(worded)].join("\n  "));
  output.show(true);
}

function worded({ line, message }: ImportRemark): string {
  return line === undefined ? message : `Line ${line + 1}: ${message}`;
}
