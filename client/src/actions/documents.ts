/**
 * Live objects, revisions and step outputs, as read-only files that follow the cluster while they are on show.
 * The editor backs up only what can be edited, so their text never reaches the disk.
 */
import * as vscode from "vscode";
import { type LanguageClient, State } from "vscode-languageclient/node";
import {
  documentChangedNotification,
  type DocumentParams,
  followDocumentRequest,
  type Preview,
  readDocumentRequest,
} from "../../../server/src/protocol";
import type { ClusterSession } from "../cluster/session";
import { needsTrust } from "../cluster/target";
import { showInfo } from "../notify";
import { LivePreview } from "../preview/live-preview";
import { registerReadOnlyFiles } from "../read-only-files";
import { liveScheme, liveUri, parseLiveUri } from "./address";
import { newStreamId, unfollow } from "./requests";

interface Entry {
  readonly uri: vscode.Uri;
  readonly params: DocumentParams;
  readonly text: LivePreview;
  /** While it is followed. */
  id?: number;
  reveal: boolean;
  hasSecrets: boolean;
  /** What stays on show, marked, while the cluster cannot be read. Never a revealed text. */
  lastGood?: string;
}

export class LiveDocuments implements vscode.Disposable {
  private readonly entries = new Map<string, Entry>();
  /** The URIs that commands have opened since the last Disconnect. */
  private readonly admitted = new Set<string>();
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  private readonly subscriptions: vscode.Disposable;

  constructor(
    private readonly client: LanguageClient,
    private readonly session: ClusterSession,
  ) {
    this.subscriptions = vscode.Disposable.from(
      this.changed,
      registerReadOnlyFiles({
        scheme: liveScheme,
        whyReadOnly: "This shows what is in the cluster.",
        onDidChange: this.changed.event,
        read: (uri) => this.open(uri).text.read(),
      }),
      client.onNotification(documentChangedNotification, ({ id }) => {
        for (const entry of this.entries.values()) if (entry.id === id) reread(entry);
      }),
      client.onDidChangeState(({ newState }) => {
        if (newState === State.Running) this.followVisible();
        else if (newState === State.Stopped) for (const entry of this.entries.values()) entry.id = undefined;
      }),
      session.onDidDisconnect(() => this.admitted.clear()),
      session.onDidChange(() => {
        this.followVisible();
        for (const entry of this.entries.values()) if (!this.mayRead(entry)) reread(entry);
      }),
      vscode.window.onDidChangeVisibleTextEditors(() => this.followVisible()),
      vscode.window.onDidChangeActiveTextEditor(() => this.updateButtons()),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => {
        const id = this.entries.get(uri.toString())?.id;
        if (id !== undefined) unfollow(client, id);
        this.entries.delete(uri.toString());
      }),
    );
  }

  /** The URI for a command to open. */
  admit(params: DocumentParams): vscode.Uri {
    const uri = liveUri(params);
    this.admitted.add(uri.toString());
    this.followVisible();
    return uri;
  }

  refresh(): void {
    this.active().forEach(reread);
  }

  /** For the active editor, or both sides of a diff, until it is out of sight. */
  reveal(reveal: boolean): void {
    if (reveal && isTracing())
      return showInfo("Turn kubevela.trace.server off first: it would write the values to a log.");
    for (const entry of this.active()) {
      entry.reveal = reveal;
      reread(entry);
    }
    this.updateButtons();
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private open(uri: vscode.Uri): Entry {
    const known = this.entries.get(uri.toString());
    if (known) return known;
    if (!vscode.workspace.isTrusted) throw vscode.FileSystemError.NoPermissions(needsTrust);
    const params = parseLiveUri(uri);
    if (params === undefined) throw vscode.FileSystemError.FileNotFound(uri);
    const text = new LivePreview(
      () => this.request(entry),
      () => {
        this.changed.fire(uri);
        this.updateButtons();
      },
    );
    const entry: Entry = { uri, params, text, reveal: false, hasSecrets: false };
    this.entries.set(uri.toString(), entry);
    return entry;
  }

  /** A restored tab or a link can name any context, and reading would run that context's login plugin. */
  private mayRead({ uri, params: { target } }: Entry): boolean {
    const connected = this.session.target;
    return (
      this.admitted.has(uri.toString()) ||
      (connected !== undefined && connected.context === target.context && connected.server === target.server)
    );
  }

  private async request(entry: Entry): Promise<Preview> {
    const reveal = (entry.reveal &&= !isTracing() && this.mayRead(entry));
    const failed = (message: string): { value?: undefined; failure: { message: string } } => ({
      failure: { message },
    });
    const { value, failure } = this.mayRead(entry)
      ? await this.client
          .sendRequest(readDocumentRequest, { ...entry.params, reveal })
          .catch(() => failed("The language server is not running."))
      : failed(`Not connected. Connect to the context "${entry.params.target.context}" to read this.`);
    if (value === undefined) {
      const mark = entry.params.document.type === "outputs" ? "// " : "# ";
      const reason = `${entry.lastGood ? "OUT OF DATE: " : ""}${failure.message}`.replace(/^/gm, mark);
      return { text: `${reason}\n${entry.lastGood ?? ""}`, stale: true };
    }
    entry.hasSecrets = value.hasSecrets;
    if (!reveal) entry.lastGood = value.text;
    return { text: value.text, stale: false };
  }

  private followVisible(): void {
    const visible = new Set(vscode.window.visibleTextEditors.map(({ document }) => document.uri.toString()));
    for (const [key, entry] of this.entries) {
      const isWanted = visible.has(key) && this.mayRead(entry);
      if (isWanted && entry.id === undefined) {
        entry.id = newStreamId();
        this.client.sendRequest(followDocumentRequest, { ...entry.params, id: entry.id }).catch(() => {});
      } else if (!isWanted && entry.id !== undefined) {
        unfollow(this.client, entry.id);
        entry.id = undefined;
      }
      if (entry.reveal && !visible.has(key)) {
        entry.reveal = false;
        reread(entry);
      }
    }
  }

  private active(): Entry[] {
    const input = vscode.window.tabGroups.activeTabGroup.activeTab?.input;
    const uris =
      input instanceof vscode.TabInputTextDiff
        ? [input.original, input.modified]
        : [vscode.window.activeTextEditor?.document.uri];
    return uris.flatMap((uri) => this.entries.get(String(uri)) ?? []);
  }

  private updateButtons(): void {
    const guarded = this.active().filter(({ hasSecrets }) => hasSecrets);
    const state = guarded.length === 0 ? "none" : guarded.some(({ reveal }) => reveal) ? "shown" : "hidden";
    void vscode.commands.executeCommand("setContext", "kubevela.secrets", state);
  }
}

function reread({ text }: Entry): void {
  text.invalidate();
  text.update();
}

/** The language client then logs every answer. */
function isTracing(): boolean {
  return JSON.stringify(vscode.workspace.getConfiguration("kubevela").get("trace.server", "off")) !== '"off"';
}
