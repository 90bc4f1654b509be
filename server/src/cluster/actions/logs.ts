/** The logs of all the pods in a scope, as the pods come and go. */
import { LRUCache } from "lru-cache";
import type { LogLine, LogScope } from "../../protocol";
import type { ClusterConnection } from "../connection";
import type { Look } from "../live/store";
import { ContainerLog } from "./container-log";
import { Follower } from "./follower";
import { LogBuffer } from "./log-buffer";
import { findContainers } from "./pods";

/** Each takes a connection to the API server. */
const mostContainers = 50;

export class LogStream {
  private readonly buffer = new LogBuffer();
  private readonly followed = new Map<string, ContainerLog>();
  /** A new run of the workflow can lose sight of a pod for a moment, and its log must not start over. */
  private readonly left = new LRUCache<string, ContainerLog>({ max: 4 * mostContainers });
  private readonly follower: Follower;
  private notes: readonly string[] = [];

  constructor(
    private readonly connection: ClusterConnection,
    private readonly scope: LogScope,
  ) {
    this.follower = new Follower(
      connection,
      scope.application,
      (reader) => this.update(reader),
      (message) => this.tell([message]),
    );
  }

  /** Waits for lines. There are none after `dispose`. */
  read(): Promise<LogLine[]> {
    return this.buffer.read();
  }

  dispose(): void {
    this.follower.dispose();
    this.buffer.close();
    for (const log of this.followed.values()) log.stop();
  }

  private update(reader: Look): void {
    const { containers, troubles } = findContainers(this.scope, reader);
    const wanted = new Map([...containers].slice(0, mostContainers));
    for (const [key, log] of this.followed) {
      if (wanted.has(key) || (reader.isLoading && !containers.has(key))) continue;
      log.stop(containers.has(key) ? "No longer followed." : "The pod is gone.");
      this.followed.delete(key);
      this.left.set(key, log);
    }
    for (const [key, container] of wanted) {
      const log =
        this.followed.get(key) ??
        this.left.get(key) ??
        new ContainerLog(this.connection, container, this.buffer);
      this.followed.set(key, log);
      log.follow(container);
    }

    const notes = [...troubles];
    if (containers.size > wanted.size)
      notes.push(
        `Only the newest ${mostContainers} containers are followed. Choose a component or a pod for the others.`,
      );
    if (containers.size === 0 && notes.length === 0 && !reader.isLoading)
      notes.push("There are no pods yet. Waiting for one.");
    this.tell(notes);
  }

  /** Each only once, for as long as it holds. */
  private tell(notes: readonly string[]): void {
    for (const note of notes) if (!this.notes.includes(note)) this.buffer.note(note);
    this.notes = notes;
  }
}
