import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";
import { type LanguageClient, State } from "vscode-languageclient/node";
import {
  type ApplicationChanges,
  applicationsNotification,
  type ApplicationSummary,
  type ClusterTarget,
  unwatchRequest,
  watchApplicationsRequest,
  type WatchState,
} from "../../../server/src/protocol";

/** The Applications of one target, as the server last reported them. */
export class LiveApplications implements vscode.Disposable {
  private readonly byUid = new Map<string, ApplicationSummary>();
  private readonly changed = new vscode.EventEmitter<void>();
  private readonly subscriptions: vscode.Disposable;
  private target?: ClusterTarget;
  /** Tells the present watch from earlier ones, whose notifications may still be under way. */
  private id = 0;

  /** Absent until the first report. */
  state?: WatchState;
  readonly onDidChange = this.changed.event;

  constructor(private readonly client: LanguageClient) {
    this.subscriptions = vscode.Disposable.from(
      this.changed,
      client.onNotification(applicationsNotification, (changes) => {
        if (changes.id === this.id) this.accept(changes);
      }),
      // A restarted server knows nothing of our watch.
      client.onDidChangeState(({ newState }) => {
        if (newState === State.Running) this.restart();
        else if (this.state) this.accept({ changed: [], removed: [], stale: serverStopped });
      }),
    );
  }

  get all(): ApplicationSummary[] {
    return [...this.byUid.values()];
  }

  /** Watches this target instead of any other; with none, watches nothing. */
  follow(target: ClusterTarget | undefined): void {
    if (isDeepStrictEqual(target, this.target)) return;
    this.target = target;
    this.restart();
  }

  restart(): void {
    const { client, target } = this;
    const previous = this.id++;
    this.byUid.clear();
    this.state = undefined;
    this.changed.fire();
    if (!client.isRunning()) return;
    // These fail only if the server stops, which the listener above hears of.
    client.sendRequest(unwatchRequest, { id: previous }).catch(() => {});
    if (target) client.sendRequest(watchApplicationsRequest, { id: this.id, target }).catch(() => {});
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private accept({ changed, removed, stale, namespace }: ApplicationChanges): void {
    for (const application of changed) this.byUid.set(application.uid, application);
    for (const uid of removed) this.byUid.delete(uid);
    this.state = { stale, namespace };
    this.changed.fire();
  }
}

const serverStopped = { kind: "unreachable", message: "The language server has stopped." } as const;
