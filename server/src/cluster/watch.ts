/** Keeps up with a collection through every fault. The client library's informer stops at the first. */
import { setTimeout as sleep } from "node:timers/promises";
import { isObject, listAt, objectAt, stringAt, valueAt } from "../base/json";
import type { WatchState } from "../protocol";
import type { Resource } from "../vela/model";
import type { ClusterConnection } from "./connection";
import { ClusterError, failureOf, isFailure, statusError } from "./failure";

export interface Collection {
  readonly cluster?: string;
  readonly selectors?: Readonly<Record<string, string>>;
  /** The namespace to fall back on, where the wider path is forbidden. */
  readonly fallback?: string;
  pathIn(fallback?: string): string | Promise<string>;
}

export interface WatchListener {
  /** All that exists now. What is not among it has gone. */
  listed(objects: Resource[]): void;
  changed(object: Resource): void;
  deleted(object: Resource): void;
  state(state: WatchState): void;
}

export interface WatchTiming {
  /** The server is asked to end each request after this long, so a longer silence means a dead connection. */
  readonly requestSeconds: number;
  readonly idleMs: number;
  readonly firstRetryMs: number;
  readonly longestRetryMs: number;
}

const defaultTiming: WatchTiming = {
  requestSeconds: 45,
  idleMs: 60_000,
  firstRetryMs: 500,
  longestRetryMs: 15_000,
};

/** Watches from construction until `dispose`. */
export class Watch {
  private readonly stop = new AbortController();
  private namespace?: string;
  private resourceVersion = "";
  /** Requests that failed or ended at once, since the last one that worked. */
  private setbacks = 0;

  constructor(
    private readonly connection: ClusterConnection,
    private readonly collection: Collection,
    private readonly listener: WatchListener,
    private readonly timing = defaultTiming,
  ) {
    void this.run();
  }

  dispose(): void {
    this.stop.abort();
  }

  private async run(): Promise<void> {
    const { signal } = this.stop;
    while (!signal.aborted) {
      try {
        await this.followWidestScope();
      } catch (error) {
        if (signal.aborted) return;
        // History expires in the ordinary course of things; only a repeat is worth telling.
        if (this.setbacks > 0 || !isFailure(error, "expired")) {
          this.listener.state({ stale: failureOf(error), namespace: this.namespace });
        }
        await this.backOff(error instanceof ClusterError ? error.retryAfterMs : 0);
      }
    }
  }

  /** Tries all namespaces anew after each fault: a server that is starting forbids everything for a moment. */
  private async followWidestScope(): Promise<void> {
    try {
      await this.follow(undefined);
    } catch (error) {
      if (!isFailure(error, "forbidden") || this.collection.fallback === undefined) throw error;
      await this.follow(this.collection.fallback);
    }
  }

  private async follow(namespace: string | undefined): Promise<void> {
    const path = await this.collection.pathIn(namespace);
    const objects = await this.list(path);
    this.namespace = namespace;
    this.listener.listed(objects);
    while (!this.stop.signal.aborted) {
      const started = performance.now();
      await this.watch(path).finally(() => {
        if (performance.now() - started > this.timing.longestRetryMs) this.setbacks = 0;
      });
      // A proxy that closes every stream at once must not be asked in a tight loop.
      if (performance.now() - started < this.timing.firstRetryMs) await this.backOff(0);
    }
  }

  private async list(path: string): Promise<Resource[]> {
    const objects: Resource[] = [];
    let next: string | undefined;
    do {
      const query = { ...this.collection.selectors, limit: "500", ...(next && { continue: next }) };
      const { body } = await this.connection.send({
        path,
        query,
        cluster: this.collection.cluster,
        signal: this.stop.signal,
      });
      objects.push(...listAt(body, "items").filter(isObject));
      this.resourceVersion = stringAt(body, "metadata", "resourceVersion") ?? "";
      next = stringAt(body, "metadata", "continue");
    } while (next);
    return objects;
  }

  /** One request, from the last version seen until the server ends it. */
  private async watch(path: string): Promise<void> {
    const query = {
      ...this.collection.selectors,
      watch: "true",
      allowWatchBookmarks: "true",
      resourceVersion: this.resourceVersion,
      timeoutSeconds: String(this.timing.requestSeconds),
    };
    const events = await this.connection.stream(
      { path, query, cluster: this.collection.cluster, signal: this.stop.signal },
      this.timing.idleMs,
    );
    this.listener.state({ namespace: this.namespace });
    for await (const event of events) {
      const object = objectAt(event, "object") ?? {};
      if (event.type === "ERROR") {
        throw statusError(this.connection.target, Number(valueAt(object, "code")), object);
      }
      this.setbacks = 0;
      this.resourceVersion = stringAt(object, "metadata", "resourceVersion") ?? this.resourceVersion;
      if (event.type === "DELETED") this.listener.deleted(object);
      else if (event.type !== "BOOKMARK") this.listener.changed(object);
    }
  }

  private async backOff(atLeastMs: number): Promise<void> {
    const { firstRetryMs, longestRetryMs } = this.timing;
    // The jitter keeps everyone's editors from returning to a restarted server together.
    const delay = Math.min(firstRetryMs * 2 ** this.setbacks++, longestRetryMs) * (1 - Math.random() / 4);
    // It rejects only on `dispose`, which the loops notice.
    await sleep(Math.max(delay, atLeastMs), undefined, { signal: this.stop.signal }).catch(() => undefined);
  }
}
