import * as vscode from "vscode";
import { State, type LanguageClient } from "vscode-languageclient/node";
import { previewRequest, type Preview } from "../../../server/src/protocol";
import { onPreviewsChanged } from "../server";
import { parsePreviewUri, type PreviewAddress, previewParams } from "./address";
import { LivePreview } from "./live-preview";

/** Keeps the previews on show up to date. One in a hidden tab costs nothing until it is shown again. */
export class PreviewStore implements vscode.Disposable {
  private readonly previews = new Map<string, LivePreview>();
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  private readonly subscriptions: vscode.Disposable;

  readonly onDidChange = this.changed.event;

  constructor(private readonly client: LanguageClient) {
    this.subscriptions = vscode.Disposable.from(
      this.changed,
      onPreviewsChanged(() => this.invalidateAll()),
      // A server that is restarted after a crash does not know what its predecessor left unanswered.
      client.onDidChangeState(({ newState }) => {
        if (newState === State.Running) this.invalidateAll();
      }),
      vscode.window.onDidChangeVisibleTextEditors(() => this.updateVisible()),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => this.previews.delete(uri.toString())),
    );
  }

  /** What a preview says until its first answer. A single line cannot be scrolled out of sight. */
  get waitingNotice(): string {
    return this.client.isRunning() ? "# Rendering…" : "# Starting the language server, then rendering…";
  }

  /** Undefined when the URI is no preview's. */
  open(uri: vscode.Uri): LivePreview | undefined {
    const address = parsePreviewUri(uri);
    if (address === undefined) return undefined;
    let preview = this.previews.get(uri.toString());
    if (preview === undefined) {
      preview = new LivePreview(
        () => this.request(address),
        () => this.changed.fire(uri),
      );
      this.previews.set(uri.toString(), preview);
    }
    return preview;
  }

  isStale(uri: vscode.Uri): boolean {
    return this.previews.get(uri.toString())?.stale ?? false;
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private invalidateAll(): void {
    for (const preview of this.previews.values()) preview.invalidate();
    this.updateVisible();
  }

  private updateVisible(): void {
    for (const { document } of vscode.window.visibleTextEditors) this.open(document.uri)?.update();
  }

  private async request(address: PreviewAddress): Promise<Preview> {
    // After a reload the source may sit in a tab that the editor has not loaded, unsaved edits and all.
    await vscode.workspace.openTextDocument(address.source);
    return this.client.sendRequest(previewRequest, previewParams(address));
  }
}
