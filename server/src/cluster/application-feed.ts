import { isDeepStrictEqual } from "node:util";
import { stringAt } from "../base/json";
import type { ApplicationChanges, ApplicationSummary, WatchState } from "../protocol";
import type { Resource } from "../vela/model";
import type { ClusterConnection } from "./connection";
import { failureOf, noKubeVela } from "./failure";
import { velaApiVersion } from "./resources";
import { summarize } from "./summary";
import { Watch, type WatchListener, type WatchTiming } from "./watch";

/** The controller writes several times for each step. Changes this close together are sent as one. */
const batchMs = 50;

/** VS Code redraws a tree only after 200 ms without a change, so a busy cluster must leave it such gaps. */
const gapMs = 300;

/** Watches Applications, and publishes the summaries that have changed. It keeps no whole object. */
export class ApplicationFeed implements WatchListener {
  private readonly summaries = new Map<string, ApplicationSummary>();
  private readonly unsent = new Set<string>();
  private readonly watch: Watch;
  /** Absent until the watch has either started or failed. */
  private watchState?: WatchState;
  private batch?: NodeJS.Timeout;
  private lastSent = -Infinity;
  private disposed = false;

  constructor(
    private readonly connection: ClusterConnection,
    private readonly publish: (changes: ApplicationChanges) => void,
    timing?: WatchTiming,
  ) {
    this.watch = new Watch(connection, { apiVersion: velaApiVersion, plural: "applications" }, this, timing);
  }

  dispose(): void {
    this.disposed = true;
    this.watch.dispose();
    clearTimeout(this.batch);
  }

  listed(applications: Resource[]): void {
    const present = new Set(applications.map(uidOf));
    for (const uid of this.summaries.keys()) if (!present.has(uid)) this.record(uid, undefined);
    for (const application of applications) this.changed(application);
  }

  changed(application: Resource): void {
    this.record(uidOf(application), summarize(application));
  }

  deleted(application: Resource): void {
    this.record(uidOf(application), undefined);
  }

  state(state: WatchState): void {
    if (state.stale?.kind === "notFound") state = { stale: failureOf(noKubeVela(this.connection.target)) };
    if (isDeepStrictEqual(state, this.watchState)) return;
    this.watchState = state;
    this.schedule();
  }

  private record(uid: string, summary: ApplicationSummary | undefined): void {
    if (isDeepStrictEqual(summary, this.summaries.get(uid))) return;
    if (summary) this.summaries.set(uid, summary);
    else this.summaries.delete(uid);
    this.unsent.add(uid);
    this.schedule();
  }

  private schedule(): void {
    if (this.watchState === undefined || this.disposed) return;
    const delay = Math.max(batchMs, this.lastSent + gapMs - performance.now());
    this.batch ??= setTimeout(() => this.flush(), delay);
  }

  private flush(): void {
    const uids = [...this.unsent];
    this.unsent.clear();
    this.batch = undefined;
    this.lastSent = performance.now();
    this.publish({
      ...this.watchState,
      changed: uids.flatMap((uid) => this.summaries.get(uid) ?? []),
      removed: uids.filter((uid) => !this.summaries.has(uid)),
    });
  }
}

function uidOf(application: Resource): string {
  return stringAt(application, "metadata", "uid") ?? "";
}
