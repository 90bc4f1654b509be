import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { type DefinitionImpact, watchedFiles } from "../../../server/src/protocol";
import { type FileContentsTracker, holdsResources } from "../contents";
import { type Row, rowsOf } from "./rows";

const scheme = "kubevela-impact";

const staleMessage = "Files have changed since. Refresh to compare again.";

/** The Impact view. It shows the last comparison, and is hidden until there is one. */
export class ImpactView implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  private readonly view: vscode.TreeView<Row>;
  private readonly subscriptions: vscode.Disposable;
  /** The sides of the diffs, which are only ever in memory. */
  private readonly texts = new Map<string, string>();
  private rows: Row[] = [];
  private count = 0;
  /** How many changes may have touched a definition or an Application. */
  changes = 0;

  constructor(
    private readonly client: LanguageClient,
    contents: FileContentsTracker,
  ) {
    const treeDataProvider: vscode.TreeDataProvider<Row> = {
      onDidChangeTreeData: this.changed.event,
      getTreeItem: (row) => row,
      getChildren: (row) => (row ? row.children : this.rows),
    };
    this.view = vscode.window.createTreeView("kubevela.impact", { treeDataProvider, showCollapseAll: true });
    const watcher = vscode.workspace.createFileSystemWatcher(watchedFiles);
    // An open file is compared as its editor has it, so saving it changes nothing.
    const changedOnDisk = (file: vscode.Uri): void => {
      if (!vscode.workspace.textDocuments.some(({ uri }) => uri.toString() === file.toString()))
        this.noteChange();
    };
    this.subscriptions = vscode.Disposable.from(
      this.changed,
      this.view,
      vscode.workspace.registerTextDocumentContentProvider(scheme, {
        provideTextDocumentContent: (uri) => this.texts.get(uri.toString()) ?? "# Run Show Impact again.\n",
      }),
      vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
        const matters = document.uri.scheme === "file" && holdsResources(contents.get(document.uri));
        if (matters && contentChanges.length > 0) this.noteChange();
      }),
      watcher,
      watcher.onDidCreate(changedOnDisk),
      watcher.onDidChange(changedOnDisk),
      watcher.onDidDelete(() => this.noteChange()),
    );
  }

  async show(definitions: readonly DefinitionImpact[], isStale: boolean): Promise<void> {
    this.texts.clear();
    this.rows = rowsOf(definitions, {
      convert: this.client.protocol2CodeConverter,
      documentOf: (name, text) => {
        const uri = vscode.Uri.from({ scheme, path: `/${this.count++}/${name}.yaml` });
        this.texts.set(uri.toString(), text);
        return uri;
      },
    });
    this.view.message = isStale ? staleMessage : undefined;
    this.changed.fire();
    await vscode.commands.executeCommand("setContext", "kubevela.hasImpact", true);
    await vscode.commands.executeCommand("kubevela.impact.focus");
  }

  async close(): Promise<void> {
    this.texts.clear();
    this.rows = [];
    this.changed.fire();
    await vscode.commands.executeCommand("setContext", "kubevela.hasImpact", false);
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private noteChange(): void {
    this.changes++;
    if (this.rows.length > 0) this.view.message = staleMessage;
  }
}
