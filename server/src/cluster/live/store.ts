/** Shares watches among the Applications that read them, and ends each when none does. */
import pLimit from "p-limit";
import type { ApplicationName, ClusterFailure } from "../../protocol";
import type { ClusterConnection } from "../connection";
import type { WatchTiming } from "../watch";
import { Discovery } from "./discovery";
import type { Listing, Reader, Scope, Selectors } from "./reader";
import {
  FetchedSource,
  type OnChange,
  ownerKey,
  type Source,
  type Surroundings,
  WatchedSource,
} from "./sources";

/** A new run of a workflow forgets its resources for a moment, which should not end their watches. */
const lingerMs = 3000;

interface Entry {
  readonly source: Source;
  /** The keys of the Applications that read it. */
  readonly readers: Set<string>;
  ending?: NodeJS.Timeout;
}

export interface Look extends Reader {
  /** Whether anything that was read was still loading. */
  readonly isLoading: boolean;
  /** A fault on the hub. Listings do not tell of it, and keep what was last seen. */
  readonly outage?: ClusterFailure;
  /** Lets go of what the Application's last look read, and this one did not. */
  finish(): void;
}

export class Store {
  private readonly entries = new Map<string, Entry>();
  private readonly readBy = new Map<string, Set<string>>();
  private readonly surroundings: Surroundings;
  private readonly inTurn = pLimit(4);
  private disposed = false;

  constructor(
    connection: ClusterConnection,
    private readonly onChange: (application: string) => void,
    timing?: WatchTiming,
  ) {
    this.surroundings = { connection, discovery: new Discovery(connection), timing };
  }

  get outage(): ClusterFailure | undefined {
    for (const { source, readers } of this.entries.values())
      if (readers.size > 0 && source.outage) return source.outage;
    return undefined;
  }

  /** Among many Applications one watch for each kind serves all. One that is `alone` has its own, narrow ones. */
  look({ namespace, name }: ApplicationName, alone: boolean): Look {
    const application = ownerKey(namespace, name);
    const keys = new Set<string>();
    let isLoading = false;
    let outage: ClusterFailure | undefined;
    const read = (key: unknown[], isByOwner: boolean, make: (onChange: OnChange) => Source): Listing => {
      const text = JSON.stringify(key);
      keys.add(text);
      const source = this.enter(text, application, isByOwner, make);
      const listing = source?.read(isByOwner ? application : undefined);
      outage ??= source?.outage;
      isLoading ||= listing?.isLoading ?? false;
      return listing ?? { objects: [], isLoading: true };
    };
    const watch = (scope: Scope, selectors: Selectors, isByOwner: boolean): Listing =>
      read(
        [scope.cluster, scope.apiVersion, scope.kind, scope.namespace, selectors, isByOwner],
        isByOwner,
        (onChange) => new WatchedSource(this.surroundings, scope, selectors, onChange),
      );
    const owned = (scope: Scope, selectors: Selectors): Listing => {
      const wide = alone ? undefined : watch({ ...scope, namespace: "" }, selectors, true);
      return wide && (wide.failure?.kind !== "forbidden" || !scope.namespace)
        ? wide
        : watch(scope, selectors, true);
    };
    return {
      labelled: (scope) =>
        owned(scope, { labelSelector: alone ? `app.oam.dev/name=${name}` : "app.oam.dev/name" }),
      namesakes: (scope) => owned(scope, {}),
      selected: (scope, selectors) => watch(scope, selectors, false),
      fixed: (object, stamp) =>
        read(
          [object, stamp],
          false,
          (onChange) => new FetchedSource(this.surroundings, object, this.inTurn, onChange),
        ),
      get isLoading() {
        return isLoading;
      },
      get outage() {
        return outage;
      },
      finish: () => this.keep(application, keys),
    };
  }

  forget(application: string): void {
    this.keep(application, new Set());
    this.readBy.delete(application);
  }

  dispose(): void {
    this.disposed = true;
    for (const key of this.entries.keys()) this.end(key);
  }

  private enter(
    key: string,
    application: string,
    isByOwner: boolean,
    make: (onChange: OnChange) => Source,
  ): Source | undefined {
    if (this.disposed) return undefined;
    let entry = this.entries.get(key);
    if (entry === undefined) {
      const readers = new Set<string>();
      const source = make((owner) => {
        for (const each of isByOwner && owner !== undefined ? [owner] : readers)
          if (readers.has(each)) this.onChange(each);
      });
      this.entries.set(key, (entry = { source, readers }));
    }
    clearTimeout(entry.ending);
    entry.readers.add(application);
    this.readBy.set(application, (this.readBy.get(application) ?? new Set<string>()).add(key));
    return entry.source;
  }

  private keep(application: string, keys: Set<string>): void {
    for (const key of this.readBy.get(application) ?? []) {
      const entry = keys.has(key) ? undefined : this.entries.get(key);
      if (entry?.readers.delete(application) && entry.readers.size === 0)
        entry.ending = setTimeout(() => this.end(key), lingerMs);
    }
    this.readBy.set(application, keys);
  }

  private end(key: string): void {
    const entry = this.entries.get(key);
    clearTimeout(entry?.ending);
    entry?.source.dispose();
    this.entries.delete(key);
  }
}
