import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { fileContentsNotification, type FileContents } from "../../server/src/protocol";

/** Remembers what the server found in each open document, and shows or hides the editor's buttons by it. */
export class FileContentsTracker implements vscode.Disposable {
  private readonly byUri = new Map<string, FileContents>();
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  private readonly subscriptions: vscode.Disposable;

  /** Fires with the document whose contents changed. */
  readonly onDidChange = this.changed.event;

  constructor(client: LanguageClient) {
    this.subscriptions = vscode.Disposable.from(
      this.changed,
      client.onNotification(fileContentsNotification, (contents) => {
        this.set(client.protocol2CodeConverter.asUri(contents.uri), contents);
      }),
      vscode.workspace.onDidCloseTextDocument((document) => {
        if (this.get(document.uri) !== undefined) this.set(document.uri, undefined);
      }),
      vscode.window.onDidChangeActiveTextEditor(() => this.updateWhenClause()),
    );
  }

  get(uri: vscode.Uri): FileContents | undefined {
    return this.byUri.get(uri.toString());
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private set(uri: vscode.Uri, contents: FileContents | undefined): void {
    if (contents === undefined) this.byUri.delete(uri.toString());
    else this.byUri.set(uri.toString(), contents);
    this.updateWhenClause();
    this.changed.fire(uri);
  }

  private updateWhenClause(): void {
    const editor = vscode.window.activeTextEditor;
    const contents = editor && this.get(editor.document.uri);
    void vscode.commands.executeCommand("setContext", "kubevela.isVelaFile", holdsResources(contents));
    const hasWorkflow = Boolean(contents?.applications || contents?.workflows);
    void vscode.commands.executeCommand("setContext", "kubevela.hasWorkflow", hasWorkflow);
    void vscode.commands.executeCommand(
      "setContext",
      "kubevela.hasDefinition",
      Boolean(contents?.definitions),
    );
  }
}

/** Whether it has a definition or an Application. */
export function holdsResources(contents: FileContents | undefined): boolean {
  return contents !== undefined && contents.definitions + contents.applications > 0;
}
