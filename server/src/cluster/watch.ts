/** Keeps up with a collection through every fault. The client library's informer stops at the first. */
import { setTimeout as sleep } from "node:timers/promises";
import { isObject, type JsonObject, listAt, objectAt, stringAt, valueAt } from "../base/json";
import type { ClusterFailure, WatchState } from "../protocol";
import { hubCluster } from "../vela/application/placements";
import type { Resource } from "../vela/model";
import type { ClusterConnection } from "./connection";
import { ClusterError, failureOf, isFailure, noGateway, statusError } from "./failure";
import { type PulseTiming, takePulse } from "./pulse";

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
  readonly pulse?: PulseTiming;
}

const defaultTiming: WatchTiming = {
  requestSeconds: 20,
  idleMs: 25_000,
  firstRetryMs: 500,
  longestRetryMs: 15_000,
  pulse: { everyMs: 3000, patienceMs: 4000 },
};

/** Watches from construction until `dispose`. */
export class Watch {
  private stop = new AbortController();
  private readonly leavePulse?: () => void;
  private readonly cluster: string;
  private isStale = false;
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
    this.cluster = collection.cluster || hubCluster;
    this.leavePulse =
      timing.pulse && takePulse(connection, this.cluster, timing.pulse, (failure) => this.feel(failure));
    void this.run(this.stop.signal);
  }

  dispose(): void {
    this.stop.abort();
    this.leavePulse?.();
  }

  /** When the cluster is back, what was begun during its silence may never be answered. */
  private feel(failure: ClusterFailure | undefined): void {
    if (failure && !this.isStale) this.tell(failure);
    else if (!failure && this.isStale) {
      this.stop.abort();
      this.stop = new AbortController();
      this.setbacks = 0;
      void this.run(this.stop.signal);
    }
  }

  private tell(stale?: ClusterFailure): void {
    this.isStale = stale !== undefined;
    this.listener.state({ ...(stale && { stale }), namespace: this.namespace });
  }

  private async run(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      try {
        await this.followWidestScope(signal);
      } catch (error) {
        if (signal.aborted) return;
        // History expires in the ordinary course of things; only a repeat is worth telling.
        if (this.setbacks > 0 || !isFailure(error, "expired")) this.tell(failureOf(error));
        await this.backOff(error instanceof ClusterError ? error.retryAfterMs : 0, signal);
      }
    }
  }

  /** Tries all namespaces anew after each fault: a server that is starting forbids everything for a moment. */
  private async followWidestScope(signal: AbortSignal): Promise<void> {
    try {
      await this.follow(undefined, signal);
    } catch (error) {
      if (!isFailure(error, "forbidden") || this.collection.fallback === undefined) throw error;
      await this.follow(this.collection.fallback, signal);
    }
  }

  private async follow(namespace: string | undefined, signal: AbortSignal): Promise<void> {
    const path = await this.collection.pathIn(namespace);
    try {
      const objects = await this.list(path, signal);
      signal.throwIfAborted();
      this.namespace = namespace;
      this.listener.listed(objects);
      while (!signal.aborted) {
        const started = performance.now();
        await this.watch(path, signal).finally(() => {
          if (performance.now() - started > this.timing.longestRetryMs) this.setbacks = 0;
        });
        // A proxy that closes every stream at once must not be asked in a tight loop.
        if (performance.now() - started < this.timing.firstRetryMs) await this.backOff(0, signal);
      }
    } catch (error) {
      // The cluster has just named this path, so it is the gateway that finds nothing.
      throw isFailure(error, "notFound") && this.cluster !== hubCluster ? noGateway(this.cluster) : error;
    }
  }

  private async list(path: string, signal: AbortSignal): Promise<Resource[]> {
    const objects: Resource[] = [];
    let next: string | undefined;
    do {
      const query = { ...this.collection.selectors, limit: "500", ...(next && { continue: next }) };
      const { body } = await this.connection.send({ path, query, cluster: this.cluster, signal });
      objects.push(...listAt(body, "items").filter(isObject));
      this.resourceVersion = stringAt(body, "metadata", "resourceVersion") ?? "";
      next = stringAt(body, "metadata", "continue");
    } while (next);
    return objects;
  }

  /** One request, from the last version seen until the server ends it. */
  private async watch(path: string, signal: AbortSignal): Promise<void> {
    const query = {
      ...this.collection.selectors,
      watch: "true",
      allowWatchBookmarks: "true",
      resourceVersion: this.resourceVersion,
      timeoutSeconds: String(this.timing.requestSeconds),
    };
    const events = await this.connection.stream(
      { path, query, cluster: this.cluster, signal },
      this.timing.idleMs,
    );
    // A server accepts a watch before it finds that it cannot serve it. That must not pass for a recovery.
    const live = setTimeout(
      () => signal.aborted || this.tell(),
      this.isStale ? this.timing.firstRetryMs / 2 : 0,
    );
    try {
      await this.receive(events, signal);
    } finally {
      clearTimeout(live);
    }
    if (!signal.aborted) this.tell();
  }

  private async receive(events: AsyncIterable<JsonObject>, signal: AbortSignal): Promise<void> {
    for await (const event of events) {
      signal.throwIfAborted();
      const object = objectAt(event, "object") ?? {};
      if (event.type === "ERROR") {
        throw statusError(this.connection.addressee(this.cluster), Number(valueAt(object, "code")), object);
      }
      this.setbacks = 0;
      this.resourceVersion = stringAt(object, "metadata", "resourceVersion") ?? this.resourceVersion;
      if (event.type === "DELETED") this.listener.deleted(object);
      else if (event.type !== "BOOKMARK") this.listener.changed(object);
    }
  }

  private async backOff(atLeastMs: number, signal: AbortSignal): Promise<void> {
    const { firstRetryMs, longestRetryMs } = this.timing;
    // The jitter keeps everyone's editors from returning to a restarted server together.
    const delay = Math.min(firstRetryMs * 2 ** this.setbacks++, longestRetryMs) * (1 - Math.random() / 4);
    // It rejects only on an abort, which the loops notice.
    await sleep(Math.max(delay, atLeastMs), undefined, { signal }).catch(() => undefined);
  }
}
