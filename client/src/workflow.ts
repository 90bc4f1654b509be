/** "Show Workflow Graph": a panel for each file, which follows it. */
import path from "node:path";
import * as vscode from "vscode";
import { type LanguageClient, State } from "vscode-languageclient/node";
import { type GraphPage, workflowGraphRequest, type WorkflowGraphs } from "../../server/src/protocol";
import { registerFileCommand } from "./commands";
import { sourceOf } from "./preview/address";
import { onPreviewsChanged } from "./server";
import { addressIn, WebviewHost } from "./webview/host";
import type { GraphAction } from "./webview/messages";

const viewType = "kubevela.workflowGraph";

export function activateWorkflowGraph(context: vscode.ExtensionContext, client: LanguageClient): void {
  const open = new Set<WorkflowPanel>();

  function adopt(panel: vscode.WebviewPanel, source: vscode.Uri): void {
    const adopted = new WorkflowPanel(panel, source, context.extensionUri, client);
    open.add(adopted);
    panel.onDidDispose(() => open.delete(adopted));
  }

  function show(file: vscode.Uri): Promise<void> {
    const source = sourceOf(file);
    const known = [...open].find((each) => each.source.toString() === source.toString())?.panel;
    const title = `Workflow: ${path.posix.basename(source.path)}`;
    const { Beside } = vscode.ViewColumn;
    // In the source's own group it would hide the source.
    const hidesSource = known?.viewColumn === vscode.window.activeTextEditor?.viewColumn;
    if (known) known.reveal(hidesSource ? Beside : known.viewColumn);
    else
      adopt(
        vscode.window.createWebviewPanel(viewType, title, { viewColumn: Beside, preserveFocus: true }),
        source,
      );
    return Promise.resolve();
  }

  const refreshAll = (): void => open.forEach((each) => void each.refresh());
  context.subscriptions.push(
    registerFileCommand("kubevela.showWorkflowGraph", show),
    vscode.window.registerWebviewPanelSerializer(viewType, {
      deserializeWebviewPanel(panel, state) {
        const address = addressIn(state);
        if (typeof address === "string") adopt(panel, vscode.Uri.parse(address));
        else panel.dispose();
        return Promise.resolve();
      },
    }),
    onPreviewsChanged(refreshAll),
    client.onDidChangeState(({ newState }) => newState === State.Running && refreshAll()),
  );
}

class WorkflowPanel {
  private readonly host: WebviewHost<GraphPage, GraphAction>;
  private shown: WorkflowGraphs = { graphs: [], legend: {}, locations: {}, stale: false };
  private isOutdated = true;
  private isAsking = false;
  private isVisible: boolean;

  constructor(
    readonly panel: vscode.WebviewPanel,
    readonly source: vscode.Uri,
    extension: vscode.Uri,
    private readonly client: LanguageClient,
  ) {
    this.host = new WebviewHost(panel, {
      extension,
      name: "graph",
      address: source.toString(),
      onAction: ({ activate }) => void this.goTo(activate),
    });
    this.isVisible = panel.visible;
    panel.onDidChangeViewState(() => {
      this.isVisible = panel.visible;
      void this.catchUp();
    });
    panel.onDidDispose(() => (this.isVisible = false));
    void this.catchUp();
  }

  refresh(): Promise<void> {
    this.isOutdated = true;
    return this.catchUp();
  }

  /** One request is under way at a time, and none while the tab is hidden. */
  private async catchUp(): Promise<void> {
    while (this.isOutdated && this.isVisible && !this.isAsking) {
      this.isOutdated = false;
      this.isAsking = true;
      this.shown = await this.ask();
      this.isAsking = false;
      const { graphs, legend, notice, stale } = this.shown;
      this.host.show({ graphs, legend, notice, stale });
    }
  }

  private async ask(): Promise<WorkflowGraphs> {
    try {
      // After a reload the source may sit in a tab that the editor has not loaded, unsaved edits and all.
      const document = await vscode.workspace.openTextDocument(this.source);
      const textDocument = this.client.code2ProtocolConverter.asTextDocumentIdentifier(document);
      return await this.client.sendRequest(workflowGraphRequest, { textDocument });
    } catch (error) {
      const reason = error instanceof Error ? error.message : String(error);
      return { ...this.shown, stale: true, notice: `The graph cannot follow its file: ${reason}` };
    }
  }

  private async goTo(id: string): Promise<void> {
    const location = this.shown.locations[id];
    if (location === undefined) return;
    const { uri, range } = this.client.protocol2CodeConverter.asLocation(location);
    const others = vscode.window.tabGroups.all.filter(
      ({ viewColumn }) => viewColumn !== this.panel.viewColumn,
    );
    const holds = ({ input }: vscode.Tab): boolean =>
      input instanceof vscode.TabInputText && input.uri.toString() === uri.toString();
    const group = others.find(({ tabs }) => tabs.some(holds)) ?? others[0];
    await vscode.window.showTextDocument(uri, {
      selection: new vscode.Range(range.start, range.start),
      viewColumn: group?.viewColumn ?? vscode.ViewColumn.Beside,
    });
  }
}
