/** The two ways to keep objects at hand: a watch, and a single request. */
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { stringAt } from "../../base/json";
import type { ClusterFailure, LiveName, WatchState } from "../../protocol";
import { hubCluster } from "../../vela/application/placements";
import type { Resource } from "../../vela/model";
import type { ClusterConnection } from "../connection";
import { failureOf, isFailure } from "../failure";
import { segment } from "../paths";
import { Watch, type WatchListener, type WatchTiming } from "../watch";
import type { Discovery } from "./discovery";
import type { Listing, Scope, Selectors } from "./reader";
import { slim } from "./slim";

export interface Source {
  /** With an `owner`, only that Application's. */
  read(owner?: string): Listing;
  /** A fault on the hub, which makes the whole view stale. */
  readonly outage?: ClusterFailure;
  dispose(): void;
}

export interface Surroundings {
  readonly connection: ClusterConnection;
  readonly discovery: Discovery;
  readonly timing?: WatchTiming;
}

/** Without an owner, the change concerns all. */
export type OnChange = (owner?: string) => void;

export function ownerKey(namespace: string, name: string): string {
  return `${namespace}/${name}`;
}

/** Objects from KubeVela 1.1 have no label for the namespace. */
export function ownerOf(object: Resource): string {
  const field = (name: string): string =>
    stringAt(object, "metadata", "labels", `app.oam.dev/${name}`) ?? stringAt(object, "metadata", name) ?? "";
  return ownerKey(field("namespace"), field("name"));
}

function outageOf({ cluster, kind }: Scope, failure: ClusterFailure | undefined): ClusterFailure | undefined {
  if (failure === undefined || failure.kind === "forbidden" || cluster !== hubCluster) return undefined;
  return { ...failure, message: `Cannot follow the ${kind} objects. ${failure.message}` };
}

export class WatchedSource implements Source, WatchListener {
  private readonly byOwner = new Map<string, Map<string, Resource>>();
  private readonly owners = new Map<string, string>();
  private readonly watch: Watch;
  private isLoading = true;
  private wasListed = false;
  private failure?: ClusterFailure;

  /** An empty namespace stands for all. */
  constructor(
    { connection, discovery, timing }: Surroundings,
    private readonly scope: Scope,
    selectors: Selectors,
    private readonly onChange: OnChange,
  ) {
    const collection = {
      cluster: scope.cluster,
      selectors: { ...selectors },
      pathIn: () => discovery.collectionPath(scope),
    };
    this.watch = new Watch(connection, collection, this, timing);
  }

  get outage(): ClusterFailure | undefined {
    return outageOf(this.scope, this.failure);
  }

  read(owner?: string): Listing {
    const maps =
      owner === undefined
        ? [...this.byOwner.values()]
        : [this.byOwner.get(owner) ?? new Map<string, Resource>()];
    return {
      objects: maps.flatMap((map) => [...map.values()]),
      isLoading: this.isLoading,
      // In a view that is marked as stale, what was last seen is still truer than the controller's word.
      failure: this.wasListed && this.outage ? undefined : this.failure,
    };
  }

  dispose(): void {
    this.watch.dispose();
  }

  listed(objects: Resource[]): void {
    this.byOwner.clear();
    this.owners.clear();
    for (const object of objects) this.add(object);
    this.isLoading = false;
    this.wasListed = true;
    this.onChange();
  }

  changed(object: Resource): void {
    this.deleted(object);
    this.add(object);
    this.onChange(ownerOf(object));
  }

  deleted(object: Resource): void {
    const key = keyOf(object);
    const owner = this.owners.get(key);
    if (owner === undefined) return;
    this.owners.delete(key);
    const siblings = this.byOwner.get(owner);
    if (siblings?.delete(key) && siblings.size === 0) this.byOwner.delete(owner);
    this.onChange(owner);
  }

  state({ stale }: WatchState): void {
    // An outage grants no rights. Those who made do with one namespace stay with it.
    if (stale && this.failure?.kind === "forbidden" && this.scope.cluster === hubCluster) return;
    const failure = stale?.kind === "notFound" ? undefined : stale;
    if (stale && !failure && this.owners.size > 0) this.listed([]);
    if (!this.isLoading && failure?.message === this.failure?.message) return;
    this.isLoading = false;
    this.failure = failure;
    this.onChange();
  }

  private add(object: Resource): void {
    const [key, owner] = [keyOf(object), ownerOf(object)];
    this.owners.set(key, owner);
    this.byOwner.set(
      owner,
      (this.byOwner.get(owner) ?? new Map<string, Resource>()).set(key, slimmed(object, this.scope)),
    );
  }
}

export function keyOf(object: Resource): string {
  return ownerKey(
    stringAt(object, "metadata", "namespace") ?? "",
    stringAt(object, "metadata", "name") ?? "",
  );
}

/** One that cannot be unpacked must not cost all the others of its kind. */
function slimmed(object: Resource, { apiVersion, kind }: Scope): Resource {
  try {
    return slim(object, apiVersion, kind);
  } catch {
    return slim({ metadata: object.metadata ?? {} }, apiVersion, kind);
  }
}

/** A lack of rights mostly lasts, but an API server that is starting forbids everything. */
function pauseAfter({ kind }: ClusterFailure, earlierFailures: number): number {
  return kind === "forbidden"
    ? Math.min(3000 * 3 ** earlierFailures, 300_000)
    : Math.min(1000 * 2 ** earlierFailures, 15_000);
}

export class FetchedSource implements Source {
  private readonly stop = new AbortController();
  private listing: Listing = { objects: [], isLoading: true };

  /** `inTurn` keeps hundreds of these from asking at once. */
  constructor(
    private readonly surroundings: Surroundings,
    private readonly name: LiveName,
    private readonly inTurn: <T>(work: () => Promise<T>) => Promise<T>,
    private readonly onChange: OnChange,
  ) {
    void this.run();
  }

  get outage(): ClusterFailure | undefined {
    return outageOf(this.name, this.listing.failure);
  }

  read(): Listing {
    return this.listing;
  }

  dispose(): void {
    this.stop.abort();
  }

  private async run(): Promise<void> {
    const { signal } = this.stop;
    for (let failures = 0; !signal.aborted; failures++) {
      const before = this.listing;
      await this.inTurn(() => this.fetch());
      if (!signal.aborted && !isDeepStrictEqual(before, this.listing)) this.onChange();
      const { failure } = this.listing;
      if (failure === undefined) return;
      await sleep(pauseAfter(failure, failures), undefined, { signal }).catch(() => undefined);
    }
  }

  private async fetch(): Promise<void> {
    const {
      surroundings: { connection, discovery },
      name,
      stop: { signal },
    } = this;
    try {
      const path = `${await discovery.collectionPath(name)}/${segment(name.name, "name")}`;
      const { body } = await connection.send({ path, cluster: name.cluster, signal });
      this.listing = { objects: [slimmed(body, name)], isLoading: false };
    } catch (error) {
      const isAbsent = isFailure(error, "notFound") || isFailure(error, "noNamespace");
      this.listing = { objects: [], isLoading: false, failure: isAbsent ? undefined : failureOf(error) };
    }
  }
}
