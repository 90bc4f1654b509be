import type { ClusterFacts } from "../workspace/workspace";
import type { ClusterConnection } from "./connection";
import { readFacts } from "./facts";

/** Keeps a listener supplied with the facts of the cluster that the user is connected to, and of no other. */
export class FactsFollower {
  private connection?: ClusterConnection;
  private reading = new AbortController();
  private state: "none" | "failed" | "told" = "none";

  constructor(private readonly tell: (facts: ClusterFacts) => void) {}

  follow(connection: ClusterConnection | undefined): void {
    if (connection === this.connection) return;
    this.connection = connection;
    this.reading.abort();
    if (this.state === "told") this.tell({ crds: [], packages: [] });
    this.state = "none";
    if (connection) void this.read(connection);
  }

  /** To be called when the cluster has answered something else, and so may answer now. */
  retry(): void {
    if (this.state === "failed" && this.connection) void this.read(this.connection);
  }

  private async read(connection: ClusterConnection): Promise<void> {
    const { signal } = (this.reading = new AbortController());
    this.state = "none";
    // The watch of Applications meets the same failure, and shows it.
    const facts = await readFacts(connection, signal).catch(() => undefined);
    if (signal.aborted) return;
    this.state = facts ? "told" : "failed";
    if (facts) this.tell(facts);
  }
}
