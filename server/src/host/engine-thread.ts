import path from "node:path";
import { Worker } from "node:worker_threads";
import { parseJson } from "../base/json";
import { messageOf } from "../base/problem";
import { Abandoned, EngineFailure, engineLimits } from "../cue/engine/engine";
import { warmUpCalls } from "./engine-warm-up";
import type { WorkerInput, WorkerReply, WorkerRequest } from "./engine-worker";
import { requestOf } from "./go-program";

/** By folder. Later workers get the first one's, and with it the machine code that V8 has made of it. */
const modules = new Map<string, WebAssembly.Module>();

/** By folder. */
const spares = new Map<string, EngineThread>();

/** One worker's life. It replies in order, so the oldest waiter gets each reply. */
export class EngineThread {
  readonly ready: Promise<unknown>;
  private readonly worker: Worker;
  private readonly waiters: { resolve(result: string): void; reject(error: Error): void }[] = [];
  private failure?: Error;

  /** Starts one ahead of need, so that it loads and warms up while the files are read. Unused, it keeps no process alive. */
  static prepare(folder: string): void {
    const thread = new EngineThread(folder);
    thread.ready.catch(() => undefined);
    for (const [operation, args] of warmUpCalls) thread.call(operation, args).catch(() => undefined);
    thread.release();
    spares.set(folder, thread);
  }

  static take(folder: string, savesMemory?: boolean): EngineThread {
    const thread = spares.get(folder) ?? new EngineThread(folder, savesMemory);
    spares.delete(folder);
    thread.worker.ref();
    return thread;
  }

  private constructor(
    private readonly folder: string,
    savesMemory = false,
  ) {
    const workerData: WorkerInput = {
      module: modules.get(folder),
      memoryBytes: engineLimits.memoryBytes,
      savesMemory,
    };
    // Taking the worker's streams keeps whatever it prints off ours. CUE recurses deeply on nested values.
    const resourceLimits = { stackSizeMb: 16, maxYoungGenerationSizeMb: 3 };
    const options = { stdout: true, stderr: true, execArgv: [], resourceLimits };
    this.worker = new Worker(path.join(folder, "engine-worker.js"), { workerData, ...options });
    this.worker.on("message", (reply: WorkerReply) => this.receive(reply));
    this.worker.on("error", (error) =>
      this.stop(
        `The CUE engine ${modules.has(folder) ? "crashed" : "could not be loaded"}: ${messageOf(error)}`,
      ),
    );
    this.worker.on("exit", () => this.stop("The CUE engine stopped unexpectedly."));
    this.ready = this.nextReply();
  }

  get stopped(): boolean {
    return this.failure !== undefined;
  }

  async call(operation: string, args: object): Promise<unknown> {
    if (this.failure) throw this.failure;
    this.worker.postMessage(requestOf(operation, args) satisfies WorkerRequest);
    return parseJson(await this.nextReply());
  }

  /** Frees the values of the work just done. An idle worker does not keep the process alive. */
  release(): void {
    this.worker.postMessage("release" satisfies WorkerRequest);
    this.worker.unref();
  }

  stop(reason: string | Abandoned): void {
    this.failure ??= typeof reason === "string" ? new EngineFailure(reason) : reason;
    for (const waiter of this.waiters.splice(0)) waiter.reject(this.failure);
    // Not awaited: a busy thread can take a third of a second to die.
    void this.worker.terminate();
  }

  private nextReply(): Promise<string> {
    return new Promise((resolve, reject) => this.waiters.push({ resolve, reject }));
  }

  private receive(reply: WorkerReply): void {
    if ("module" in reply && reply.module) modules.set(this.folder, reply.module);
    if ("result" in reply) this.waiters.shift()?.resolve(reply.result);
    else if (reply.failure === "stack")
      this.stop("Evaluation was stopped because it nests or recurses too deeply.");
    else if (reply.failure === "crash") this.stop(`The CUE engine crashed: ${reply.detail}`);
    else this.stop(`Evaluation was stopped at ${engineLimits.memoryBytes / 2 ** 20} MB of memory.`);
  }
}
