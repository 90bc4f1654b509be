/** Follows one container of a pod, through its restarts and through every fault. */
import { setTimeout as sleep } from "node:timers/promises";
import { type Json, stringAt, stringifyJson, valueAt } from "../../base/json";
import { messageOf } from "../../base/problem";
import type { LiveName } from "../../protocol";
import type { ClusterConnection } from "../connection";
import { ClusterError, isFailure } from "../failure";
import { objectPath } from "../paths";
import type { LogBuffer } from "./log-buffer";
import { LogCursor } from "./log-cursor";

/** A quiet log cannot be told from a dead connection, so after this long it is asked for anew. */
const idleMs = 120_000;
const retryMs = { first: 500, longest: 15_000 };

export interface Container {
  readonly pod: Omit<LiveName, "apiVersion" | "kind">;
  readonly name: string;
  /** What its lines are marked with. */
  readonly source: string;
  /** Its entry in the pod's status. */
  readonly status?: Json;
}

export class ContainerLog {
  private readonly cursor = new LogCursor();
  /** The last two runs that have ended and been read to their end. */
  private ended: string[] = [];
  private stopping?: AbortController;
  private pause?: AbortController;
  private lastNote?: string;

  constructor(
    private readonly connection: ClusterConnection,
    private container: Container,
    private readonly buffer: LogBuffer,
  ) {}

  /** Starts, or carries on from where it was stopped. */
  follow(container: Container): void {
    if (stringifyJson(container.status) !== stringifyJson(this.container.status)) this.pause?.abort();
    this.container = container;
    if (this.stopping === undefined) void this.run((this.stopping = new AbortController()).signal);
  }

  stop(note?: string): void {
    if (note) this.note(note);
    this.stopping?.abort();
    this.stopping = undefined;
    this.pause?.abort();
  }

  private async run(signal: AbortSignal): Promise<void> {
    for (let setbacks = 0; !signal.aborted; setbacks++) {
      const pause = (this.pause = new AbortController());
      const started = performance.now();
      let atLeastMs = 0;
      try {
        await this.readRuns(signal);
      } catch (error) {
        if (signal.aborted) return;
        const wasQuiet = isFailure(error, "timeout") && performance.now() - started >= idleMs;
        if (!wasQuiet) this.note(`${messageOf(error)} Trying again.`);
        if (error instanceof ClusterError) atLeastMs = error.retryAfterMs;
      }
      if (performance.now() - started > retryMs.longest) setbacks = 0;
      const delay = Math.max(Math.min(retryMs.first * 2 ** setbacks, retryMs.longest), atLeastMs);
      await sleep(delay, undefined, { signal: pause.signal }).catch(() => (setbacks = -1));
    }
  }

  private async readRuns(signal: AbortSignal): Promise<void> {
    const { status } = this.container;
    await this.readEnded(valueAt(status, "lastState", "terminated"), true, signal);
    const waiting = valueAt(status, "state", "waiting");
    const terminated = valueAt(status, "state", "terminated");
    if (waiting !== undefined) this.note(`Waiting: ${stringAt(waiting, "reason") ?? "it has not started"}.`);
    else if (terminated !== undefined) await this.readEnded(terminated, false, signal);
    else await this.read({ follow: "true" }, signal);
  }

  private async readEnded(run: Json | undefined, isPrevious: boolean, signal: AbortSignal): Promise<void> {
    const id = stringifyJson([valueAt(run, "containerID"), valueAt(run, "finishedAt")]);
    if (run === undefined || this.ended.includes(id)) return;
    try {
      await this.read(isPrevious ? { previous: "true" } : {}, signal);
    } catch (error) {
      // The node may have thrown that log away, which must not keep us from the next.
      if (!isPrevious || !(isFailure(error, "refused") || isFailure(error, "notFound"))) throw error;
    }
    this.ended = [id, ...this.ended.slice(0, 1)];
    const reason = stringAt(run, "reason");
    const how = `code ${stringifyJson(valueAt(run, "exitCode"))}${reason ? ` (${reason})` : ""}`;
    this.buffer.note(
      `The ${isPrevious ? "previous " : ""}container ended with ${how}.`,
      this.container.source,
    );
  }

  private async read(options: Record<string, string>, signal: AbortSignal): Promise<void> {
    const { pod, name, source } = this.container;
    const path = `${objectPath("v1", "pods", pod.namespace, pod.name)}/log`;
    const query = { container: name, ...options, ...this.cursor.query };
    const chunks = await this.connection.streamText({ path, query, cluster: pod.cluster, signal }, idleMs);
    for await (const text of this.cursor.read(chunks)) {
      this.lastNote = undefined;
      await this.buffer.write({ source, text });
      if (signal.aborted) return;
    }
  }

  private note(text: string): void {
    if (text !== this.lastNote) this.buffer.note(text, this.container.source);
    this.lastNote = text;
  }
}
