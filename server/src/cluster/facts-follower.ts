import { setMaxListeners } from "node:events";
import type { ClusterName, Library, LibraryItem } from "../workspace/library";
import type { ClusterFacts } from "../workspace/workspace";
import type { ClusterConnection } from "./connection";
import { readCrds, readPackages, readVersion } from "./facts";
import { readDefinitions } from "./facts-definitions";

/** Each is read, told and tried again by itself, so one that fails or lags costs no other. */
const parts = ["version", "crds", "packages", "definitions"] as const;
type Part = (typeof parts)[number];

const noFacts: ClusterFacts = { crds: [], packages: [] };

/** Keeps a listener supplied with the facts of the cluster that the user is connected to, and of no other. */
export class FactsFollower {
  private connection?: ClusterConnection;
  private facts = noFacts;
  private readonly readings = new Map<Part, AbortController>();
  private readonly failed = new Set<Part>();

  constructor(
    private readonly tell: (facts: ClusterFacts) => void,
    private readonly store: (
      cluster: ClusterName,
      definitions: readonly LibraryItem[],
      unread?: (item: LibraryItem) => boolean,
    ) => Promise<Library>,
  ) {}

  follow(connection: ClusterConnection | undefined): void {
    if (connection === this.connection) return;
    this.connection = connection;
    for (const reading of this.readings.values()) reading.abort();
    this.failed.clear();
    if (this.facts !== noFacts) this.tell((this.facts = noFacts));
    for (const part of parts) void this.read(part);
  }

  /** To be called when the cluster has answered something else, and so may answer now. */
  retry(): void {
    for (const part of [...this.failed]) void this.read(part);
  }

  /** To be called when the cluster's definitions are known to have changed. */
  refresh(): void {
    void this.read("definitions");
  }

  private async read(part: Part): Promise<void> {
    if (this.connection === undefined) return;
    const reading = new AbortController();
    const { signal } = reading;
    this.readings.get(part)?.abort();
    this.readings.set(part, reading);
    // Every list that is read at once listens to it.
    setMaxListeners(0, signal);
    this.failed.delete(part);
    // The watch of Applications meets the same failure, and shows it.
    const found = await this.gather(part, this.connection, signal).catch(() => undefined);
    if (signal.aborted) return;
    if (!found || found.isPartial) this.failed.add(part);
    if (found) this.tell((this.facts = { ...this.facts, ...found.facts }));
  }

  private async gather(
    part: Part,
    connection: ClusterConnection,
    signal: AbortSignal,
  ): Promise<{ facts: Partial<ClusterFacts>; isPartial?: boolean }> {
    if (part !== "definitions") {
      const read = { version: readVersion, crds: readCrds, packages: readPackages }[part];
      return { facts: { [part]: await read(connection, signal) } };
    }
    const found = await readDefinitions(connection, signal);
    signal.throwIfAborted();
    const definitions = found && (await this.store(connection.target, found.items, found.unread));
    return { facts: { definitions }, isPartial: found?.unread !== undefined };
  }
}
