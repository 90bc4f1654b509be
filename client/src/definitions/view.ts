import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { type DefinitionName, definitionsRequest } from "../../../server/src/protocol";
import type { FileContentsTracker } from "../contents";
import { onPreviewsChanged } from "../server";
import { type Row, rowsOf } from "./rows";

/** The catalog changes far less often than the text does. */
const pauseMs = 400;

/** The Definitions view. It shows the catalog as the last active Application sees it, and asks only while visible. */
export class DefinitionsView implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  private readonly view: vscode.TreeView<Row>;
  private readonly subscriptions: vscode.Disposable;
  private names?: DefinitionName[];
  private from?: string;
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly client: LanguageClient,
    private readonly contents: FileContentsTracker,
  ) {
    const treeDataProvider: vscode.TreeDataProvider<Row> = {
      onDidChangeTreeData: this.changed.event,
      getTreeItem: (row) => row,
      getChildren: async (row) => (row ? row.children : rowsOf((this.names ??= await this.ask()))),
    };
    this.view = vscode.window.createTreeView("kubevela.definitions", {
      treeDataProvider,
      showCollapseAll: true,
    });
    this.subscriptions = vscode.Disposable.from(
      this.changed,
      this.view,
      this.view.onDidChangeVisibility(() => this.schedule()),
      onPreviewsChanged(() => this.schedule()),
      vscode.window.onDidChangeActiveTextEditor(() => this.schedule()),
    );
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.subscriptions.dispose();
  }

  private schedule(): void {
    clearTimeout(this.timer);
    if (this.view.visible) this.timer = setTimeout(() => void this.update(), pauseMs);
  }

  private async update(): Promise<void> {
    const names = await this.ask();
    if (isDeepStrictEqual(names, this.names)) return;
    this.names = names;
    this.changed.fire();
  }

  /** Opening a definition must not change the point of view, or the rows would move under the click. */
  private ask(): Promise<DefinitionName[]> {
    const document = vscode.window.activeTextEditor?.document;
    if (document?.uri.scheme === "file" && this.contents.get(document.uri)?.applications)
      this.from = this.client.code2ProtocolConverter.asUri(document.uri);
    const textDocument = this.from === undefined ? undefined : { uri: this.from };
    // The client itself tells the user when the server is not running.
    return this.client.sendRequest(definitionsRequest, { textDocument }).catch(() => []);
  }
}
