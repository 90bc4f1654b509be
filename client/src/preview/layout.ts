/** Where previews open. Except for a diff, the focus stays in the source. */
import * as vscode from "vscode";
import type { PreviewView } from "../../../server/src/protocol";
import { type PreviewAddress, previewUri } from "./address";

/** The right half of the window, from top to bottom. */
const stack: { view: PreviewView; column: vscode.ViewColumn; size: number }[] = [
  { view: "output", column: vscode.ViewColumn.Two, size: 0.4 },
  { view: "schema", column: vscode.ViewColumn.Three, size: 0.3 },
  { view: "status", column: vscode.ViewColumn.Four, size: 0.3 },
];

export async function showPreview(address: PreviewAddress): Promise<void> {
  const uri = previewUri(address);
  await show(
    uri,
    columnHolding(uri) ?? (address.placement ? columnBeside(address.source) : vscode.ViewColumn.Beside),
  );
}

/** It takes the focus, without which its buttons are hidden. */
export async function showDiff(
  left: vscode.Uri,
  right: vscode.Uri,
  title: string,
  viewColumn: vscode.ViewColumn,
): Promise<void> {
  await vscode.commands.executeCommand("vscode.diff", left, right, title, { viewColumn, preview: true });
}

/** `Beside` alone would open one more column each time that a diff has the focus. */
export function columnBeside(source: vscode.Uri): vscode.ViewColumn {
  const editor = vscode.window.visibleTextEditors.find(
    ({ document }) => document.uri.toString() === source.toString(),
  );
  return editor?.viewColumn === undefined ? vscode.ViewColumn.Beside : editor.viewColumn + 1;
}

export async function showAllPreviews(source: vscode.Uri): Promise<void> {
  const previews = stack.map(({ view, column }) => ({ uri: previewUri({ source, view }), column }));
  // Whoever has arranged the three by hand keeps that arrangement.
  if (previews.every(({ uri }) => isVisible(uri))) return;

  await vscode.commands.executeCommand("vscode.setEditorLayout", {
    orientation: 0,
    groups: [{ size: 0.5 }, { size: 0.5, groups: stack.map(({ size }) => ({ size })) }],
  });
  await vscode.window.showTextDocument(source, { viewColumn: vscode.ViewColumn.One, preview: false });
  for (const { uri, column } of previews) await show(uri, column);
}

async function show(uri: vscode.Uri, viewColumn: vscode.ViewColumn): Promise<void> {
  await vscode.window.showTextDocument(uri, { viewColumn, preserveFocus: true, preview: false });
}

export function isVisible(uri: vscode.Uri): boolean {
  return vscode.window.visibleTextEditors.some(({ document }) => document.uri.toString() === uri.toString());
}

/** A tab in the active group does not count: showing it would hide the source. */
function columnHolding(uri: vscode.Uri): vscode.ViewColumn | undefined {
  const shows = ({ input }: vscode.Tab): boolean =>
    input instanceof vscode.TabInputText && input.uri.toString() === uri.toString();
  return vscode.window.tabGroups.all.find((group) => !group.isActive && group.tabs.some(shows))?.viewColumn;
}
