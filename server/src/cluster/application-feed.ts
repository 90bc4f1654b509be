import { isDeepStrictEqual } from "node:util";
import type { Evaluator } from "../cue/engine/evaluator";
import type { ApplicationChanges, ApplicationName, ApplicationSummary, Focus, WatchState } from "../protocol";
import type { Resource } from "../vela/model";
import type { ClusterConnection } from "./connection";
import { failureOf, noKubeVela } from "./failure";
import { Observer } from "./live/observer";
import { selectingName } from "./live/reader";
import { collectionPath } from "./paths";
import { velaApiVersion } from "./resources";
import { type Collection, Watch, type WatchListener, type WatchTiming } from "./watch";

/** The controller writes several times for each step. Changes this close together are sent as one. */
const batchMs = 50;

/** VS Code redraws a tree only after 200 ms without a change, so a busy cluster must leave it such gaps. */
const gapMs = 300;

/** After a fault, the view stays stale until what was missed has been looked at, but no longer than this. */
const catchUpMs = 5000;

export interface FeedOptions {
  /** Watches just this one, in depth. */
  readonly only?: ApplicationName;
  readonly timing?: WatchTiming;
}

/** Watches Applications and their objects, and publishes the summaries that have changed. */
export class ApplicationFeed implements WatchListener {
  private readonly summaries = new Map<string, ApplicationSummary>();
  private readonly unsent = new Set<string>();
  private readonly watch: Watch;
  private readonly observer: Observer;
  /** Absent until the watch has either started or failed. */
  private watchState?: WatchState;
  private focused: readonly ApplicationName[] = [];
  private sentState?: Omit<ApplicationChanges, "changed" | "removed">;
  private recoveredAt?: number;
  private batch?: NodeJS.Timeout;
  private lastSent = -Infinity;
  private disposed = false;

  constructor(
    private readonly connection: ClusterConnection,
    evaluator: Evaluator,
    private readonly publish: (changes: ApplicationChanges) => void,
    { only, timing }: FeedOptions = {},
  ) {
    this.observer = new Observer(connection, evaluator, (uid, summary) => this.record(uid, summary), timing);
    if (only) this.observer.focus({ applications: [only], others: false });
    const collection: Collection = {
      ...(only ? { selectors: selectingName(only.name) } : { fallback: connection.target.namespace }),
      pathIn: (fallback) => collectionPath(velaApiVersion, "applications", only?.namespace ?? fallback),
    };
    this.watch = new Watch(connection, collection, this, timing);
  }

  focus(focus: Focus): void {
    this.focused = focus.applications;
    this.observer.focus(focus);
    this.schedule();
  }

  dispose(): void {
    this.disposed = true;
    this.watch.dispose();
    this.observer.dispose();
    clearTimeout(this.batch);
  }

  listed(applications: Resource[]): void {
    this.observer.replaceAll(applications);
  }

  changed(application: Resource): void {
    this.observer.update(application);
  }

  deleted(application: Resource): void {
    this.observer.remove(application);
    this.schedule();
  }

  state(state: WatchState): void {
    if (state.stale?.kind === "notFound") state = { stale: failureOf(noKubeVela(this.connection.target)) };
    if (isDeepStrictEqual(state, this.watchState)) return;
    this.watchState = state;
    this.schedule();
  }

  private record(uid: string, summary: ApplicationSummary | undefined): void {
    // Even if the summary is the same, an outage may have begun or ended.
    this.schedule();
    if (isDeepStrictEqual(summary, this.summaries.get(uid))) return;
    if (summary) this.summaries.set(uid, summary);
    else this.summaries.delete(uid);
    this.unsent.add(uid);
  }

  private schedule(): void {
    if (this.watchState === undefined || this.disposed) return;
    const delay = Math.max(batchMs, this.lastSent + gapMs - performance.now());
    this.batch ??= setTimeout(() => this.flush(), delay);
  }

  private flush(): void {
    this.batch = undefined;
    // A first report without any would say that there are none.
    if (
      this.lastSent < 0 &&
      this.summaries.size === 0 &&
      !this.observer.isComplete &&
      !this.watchState?.stale
    )
      return this.schedule();
    const absent = this.focused.filter((name) => !this.observer.has(name));
    const state = { ...this.stateNow(), ...(absent.length > 0 && { absent }) };
    if (this.unsent.size === 0 && isDeepStrictEqual(state, this.sentState)) return;
    this.sentState = state;
    const uids = [...this.unsent];
    this.unsent.clear();
    this.lastSent = performance.now();
    this.publish({
      ...state,
      changed: uids.flatMap((uid) => this.summaries.get(uid) ?? []),
      removed: uids.filter((uid) => !this.summaries.has(uid)),
    });
  }

  private stateNow(): WatchState {
    let stale = this.watchState?.stale ?? this.observer.outage;
    if (stale) this.recoveredAt = undefined;
    else if (this.sentState?.stale && this.observer.isBehind) {
      this.recoveredAt ??= performance.now();
      if (performance.now() - this.recoveredAt < catchUpMs) stale = this.sentState.stale;
      this.schedule();
    }
    return { ...this.watchState, ...(stale && { stale }) };
  }
}
