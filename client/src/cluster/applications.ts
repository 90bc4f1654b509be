import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";
import { type LanguageClient, State } from "vscode-languageclient/node";
import {
  type ApplicationChanges,
  type ApplicationName,
  applicationsNotification,
  type ApplicationSummary,
  type ClusterTarget,
  type Focus,
  focusRequest,
  unwatchRequest,
  watchApplicationsRequest,
  type WatchState,
} from "../../../server/src/protocol";
import { isSame, type Sighting } from "./sighting";

export type Changes = Pick<ApplicationChanges, "changed" | "removed">;

/** The Applications of one target, as the server last reported them. */
export class LiveApplications implements vscode.Disposable {
  private readonly byUid = new Map<string, ApplicationSummary>();
  private absent: readonly ApplicationName[] = [];
  private readonly changed = new vscode.EventEmitter<Changes>();
  private readonly subscriptions: vscode.Disposable;
  private focus?: Focus;
  /** Tells the present watch from earlier ones, whose notifications may still be under way. */
  private id = 0;

  target?: ClusterTarget;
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

  /** Only of an Application in focus can it tell that there is none. */
  find(name: ApplicationName): Sighting {
    const { stale, namespace = name.namespace } = this.state ?? {};
    if (namespace !== name.namespace)
      return { stale: `You may see Applications only in the namespace ${namespace}.` };
    const summary = this.all.find((each) => isSame(each, name));
    const isAbsent = !summary && !stale && this.absent.some((each) => isSame(each, name));
    return { summary, isAbsent, stale: stale?.message };
  }

  /** Watches this target instead of any other; with none, watches nothing. */
  follow(target: ClusterTarget | undefined, focus?: Focus): void {
    const isRefocused = !isDeepStrictEqual(focus, this.focus);
    this.focus = focus;
    if (!isDeepStrictEqual(target, this.target)) {
      this.target = target;
      this.restart();
    } else if (isRefocused) this.sendFocus();
  }

  restart(): void {
    const { client, target } = this;
    const previous = this.id++;
    const removed = [...this.byUid.keys()];
    this.byUid.clear();
    this.state = undefined;
    this.absent = [];
    if (client.isRunning()) {
      client.sendRequest(unwatchRequest, { id: previous }).catch(ignore);
      if (target) client.sendRequest(watchApplicationsRequest, { id: this.id, target }).catch(ignore);
      this.sendFocus();
    }
    this.changed.fire({ changed: [], removed });
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private sendFocus(): void {
    const { client, target, focus, id } = this;
    if (target && focus && client.isRunning())
      client.sendRequest(focusRequest, { id, ...focus }).catch(ignore);
  }

  private accept({ changed, removed, absent = [], ...state }: ApplicationChanges): void {
    for (const application of changed) this.byUid.set(application.uid, application);
    for (const uid of removed) this.byUid.delete(uid);
    this.state = state;
    this.absent = absent;
    this.changed.fire({ changed, removed });
  }
}

/** A request fails only if the server stops, which the client hears of anyway. */
function ignore(): void {}

const serverStopped = { kind: "unreachable", message: "The language server has stopped." } as const;
