/** Cases in the Test Explorer. */
import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { previewCaseCommand, type TestFile, testFilesRequest } from "../../../server/src/protocol";
import { showWarning } from "../notify";
import { onPreviewsChanged } from "../server";
import { acceptResults } from "./accept";
import { Explorer } from "./explorer";

const caseFiles = "**/*.cases.{yaml,yml}";
/** Milliseconds without an edit before the tree follows, and a continuous run starts. */
const pause = 300;

export interface Testing {
  /** There is none until a case file is found, so that other projects get no empty Testing view. */
  explorer?: Explorer;
}

export function activateTesting(context: vscode.ExtensionContext, client: LanguageClient): Testing {
  const testing: Testing = {};
  let timer: NodeJS.Timeout | undefined;

  async function discover(): Promise<void> {
    clearTimeout(timer);
    const files: TestFile[] = await client.sendRequest(testFilesRequest);
    if (files.length > 0) testing.explorer ??= new Explorer(client, discover);
    testing.explorer?.show(files);
  }

  /** The request starts the server, and the client itself tells the user if that fails. */
  function discoverSoon(): void {
    clearTimeout(timer);
    timer = setTimeout(() => void discover().catch(() => {}), pause);
  }

  function consider(document: vscode.TextDocument): void {
    if (vscode.languages.match({ scheme: "file", pattern: caseFiles }, document) > 0) discoverSoon();
  }

  const watcher = vscode.workspace.createFileSystemWatcher(caseFiles, false, true, true);
  context.subscriptions.push(
    watcher,
    watcher.onDidCreate(discoverSoon),
    onPreviewsChanged(discoverSoon),
    vscode.workspace.onDidOpenTextDocument(consider),
    vscode.commands.registerCommand("kubevela.acceptResult", (...clicked: unknown[]) =>
      acceptResults(client, testing.explorer, clicked),
    ),
    vscode.commands.registerCommand("kubevela.previewTest", (item: vscode.TestItem) => {
      const preview = testing.explorer?.tree.caseOf(item)?.preview;
      return preview
        ? vscode.commands.executeCommand(previewCaseCommand, preview)
        : showWarning("The definition of this case is not found.");
    }),
    new vscode.Disposable(() => {
      clearTimeout(timer);
      testing.explorer?.dispose();
    }),
  );
  vscode.workspace.textDocuments.forEach(consider);
  void vscode.workspace
    .findFiles(caseFiles, "**/node_modules/**", 1)
    .then((found) => found.length > 0 && discoverSoon());
  return testing;
}
