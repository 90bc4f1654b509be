import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { skippedBranchesRequest } from "../../../server/src/protocol";
import type { FileContentsTracker } from "../contents";
import { onPreviewsChanged } from "../server";
import { isEnabled } from "../settings";

const setting = "kubevela.preview.dimBranches";

/** Fades the branches that the preview does not take. Between answers the editor moves the ranges itself. */
export function dimSkippedBranches(client: LanguageClient, contents: FileContentsTracker): vscode.Disposable {
  const dimmed = vscode.window.createTextEditorDecorationType({
    opacity: "0.5",
    rangeBehavior: vscode.DecorationRangeBehavior.ClosedClosed,
  });
  /** The editors that wait for an answer, and whether anything has changed since they asked. */
  const waiting = new Map<vscode.TextEditor, boolean>();

  async function rangesIn(document: vscode.TextDocument): Promise<vscode.Range[] | undefined> {
    if (!isEnabled(setting, document) || !contents.get(document.uri)?.definitions) return [];
    const textDocument = client.code2ProtocolConverter.asTextDocumentIdentifier(document);
    const answer = await client.sendRequest(skippedBranchesRequest, { textDocument });
    if (answer?.version !== document.version) return undefined;
    return answer.ranges.map((range) => client.protocol2CodeConverter.asRange(range));
  }

  async function update(editor: vscode.TextEditor): Promise<void> {
    const isUnderWay = waiting.has(editor);
    waiting.set(editor, true);
    if (isUnderWay) return;
    while (waiting.get(editor)) {
      waiting.set(editor, false);
      // Without a server nothing is known, so nothing is dimmed.
      const ranges = await rangesIn(editor.document).catch(() => []);
      if (ranges) editor.setDecorations(dimmed, ranges);
    }
    waiting.delete(editor);
  }

  const updateVisible = (): void => vscode.window.visibleTextEditors.forEach((editor) => void update(editor));
  return vscode.Disposable.from(
    dimmed,
    onPreviewsChanged(updateVisible),
    vscode.window.onDidChangeVisibleTextEditors(updateVisible),
    vscode.workspace.onDidChangeConfiguration(
      (event) => event.affectsConfiguration(setting) && updateVisible(),
    ),
  );
}
