import { setMaxListeners } from "node:events";
import type { ClusterName, Library, LibraryItem } from "../workspace/library";
import type { ClusterFacts } from "../workspace/workspace";
import type { ClusterConnection } from "./connection";
import { readFacts } from "./facts";
import { readDefinitions } from "./facts-definitions";

/** Keeps a listener supplied with the facts of the cluster that the user is connected to, and of no other. */
export class FactsFollower {
  private connection?: ClusterConnection;
  private reading = new AbortController();
  private hasFailed = false;
  private hasTold = false;

  constructor(
    private readonly tell: (facts: ClusterFacts) => void,
    private readonly store: (cluster: ClusterName, definitions: readonly LibraryItem[]) => Promise<Library>,
  ) {}

  follow(connection: ClusterConnection | undefined): void {
    if (connection === this.connection) return;
    this.connection = connection;
    this.reading.abort();
    if (this.hasTold) this.tell({ crds: [], packages: [] });
    this.hasTold = this.hasFailed = false;
    if (connection) void this.read(connection);
  }

  /** To be called when the cluster has answered something else, and so may answer now. */
  retry(): void {
    if (this.hasFailed) this.refresh();
  }

  /** To be called when the cluster is known to have changed. */
  refresh(): void {
    if (this.connection) void this.read(this.connection);
  }

  private async gather(connection: ClusterConnection, signal: AbortSignal): Promise<ClusterFacts> {
    const [facts, items] = await Promise.all([
      readFacts(connection, signal),
      readDefinitions(connection, signal),
    ]);
    return { ...facts, definitions: items && (await this.store(connection.target, items)) };
  }

  private async read(connection: ClusterConnection): Promise<void> {
    this.reading.abort();
    const { signal } = (this.reading = new AbortController());
    // Every list that is read at once listens to it.
    setMaxListeners(0, signal);
    this.hasFailed = false;
    // The watch of Applications meets the same failure, and shows it.
    const facts = await this.gather(connection, signal).catch(() => undefined);
    if (signal.aborted) return;
    this.hasFailed = facts === undefined;
    this.hasTold ||= facts !== undefined;
    if (facts) this.tell(facts);
  }
}
