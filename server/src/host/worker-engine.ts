import { readFile } from "node:fs/promises";
import path from "node:path";
import { setFlagsFromString } from "node:v8";
import { Worker } from "node:worker_threads";
import { parseJson } from "../base/json";
import { messageOf } from "../base/problem";
import { Abandoned, type Cue, type Engine, EngineFailure, engineLimits } from "../cue/engine/engine";
import type { WorkerInput, WorkerReply, WorkerRequest } from "./engine-worker";

/** Unwanted work may run on for this long, because letting it finish is mostly cheaper than a new worker. */
const graceMilliseconds = 500;

export interface WorkerOptions {
  /** The deadline of each job. */
  readonly milliseconds?: number;
  /** Stops the worker after so long without a job, which frees its memory. By default it stays. */
  readonly idleMilliseconds?: number;
}

/** By file. All workers share one, and with it the machine code that V8 has made of it. */
const modules = new Map<string, Promise<WebAssembly.Module>>();

/** Runs the engine in a worker thread, which starts on first use and is replaced after any failure. */
export class WorkerEngine implements Engine {
  private thread?: EngineThread;
  private idleTimer?: NodeJS.Timeout;
  private queue: Promise<unknown> = Promise.resolve();

  /** `folder` holds cue.wasm, its loader and the worker's script. */
  constructor(
    private readonly folder: string,
    private readonly options: WorkerOptions = {},
  ) {}

  run<T>(work: (cue: Cue) => Promise<T>, isWanted: () => boolean = () => true): Promise<T> {
    const result = this.queue.then(() => this.runAlone(work, isWanted));
    this.queue = result.catch(() => undefined);
    return result;
  }

  dispose(): void {
    this.thread?.stop("The CUE engine was shut down.");
  }

  private async runAlone<T>(work: (cue: Cue) => Promise<T>, isWanted: () => boolean): Promise<T> {
    if (!isWanted()) throw new Abandoned();
    const { milliseconds = engineLimits.milliseconds, idleMilliseconds } = this.options;
    clearTimeout(this.idleTimer);
    const thread = await this.liveThread();
    const patrol = setInterval(() => isWanted() || thread.stop(new Abandoned()), graceMilliseconds);
    const deadline = setTimeout(
      () => thread.stop(`Evaluation was stopped after ${milliseconds / 1000} seconds.`),
      milliseconds,
    );
    try {
      return await work((operation, args) => thread.call(operation, args) as Promise<never>);
    } finally {
      clearTimeout(deadline);
      clearInterval(patrol);
      thread.release();
      if (idleMilliseconds) this.idleTimer = setTimeout(() => this.dispose(), idleMilliseconds).unref();
    }
  }

  private async liveThread(): Promise<EngineThread> {
    if (this.thread === undefined || this.thread.stopped) {
      const file = path.join(this.folder, "cue.wasm");
      const module = modules.get(file) ?? compileEngine(file);
      modules.set(file, module);
      const input = { module: await module, memoryBytes: engineLimits.memoryBytes };
      this.thread = new EngineThread(path.join(this.folder, "engine-worker.js"), input);
      await this.thread.ready;
    }
    return this.thread;
  }
}

async function compileEngine(file: string): Promise<WebAssembly.Module> {
  // By default V8 optimises so eagerly that its compiler starves the first evaluations.
  setFlagsFromString("--wasm-tiering-budget=200000000");
  try {
    return await WebAssembly.compile(await readFile(file));
  } catch (error) {
    throw new EngineFailure(`The CUE engine could not be loaded: ${messageOf(error)}`);
  }
}

/** One worker's life. It replies in order, so the oldest waiter gets each reply. */
class EngineThread {
  readonly ready: Promise<unknown>;
  private readonly worker: Worker;
  private readonly waiters: { resolve(result: string): void; reject(error: Error): void }[] = [];
  private failure?: Error;

  constructor(script: string, workerData: WorkerInput) {
    // Taking the worker's streams keeps whatever it prints off ours. CUE recurses deeply on nested values.
    const options = { stdout: true, stderr: true, execArgv: [], resourceLimits: { stackSizeMb: 16 } };
    this.worker = new Worker(script, { workerData, ...options });
    this.worker.on("message", (reply: WorkerReply) => this.receive(reply));
    this.worker.on("error", (error) => this.stop(`The CUE engine crashed: ${messageOf(error)}`));
    this.worker.on("exit", () => this.stop("The CUE engine stopped unexpectedly."));
    this.ready = this.nextReply();
  }

  get stopped(): boolean {
    return this.failure !== undefined;
  }

  async call(operation: string, args: unknown): Promise<unknown> {
    if (this.failure) throw this.failure;
    this.worker.postMessage({ operation, args: JSON.stringify(args) } satisfies WorkerRequest);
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
    if (reply === "ready") this.waiters.shift()?.resolve("");
    else if ("result" in reply) this.waiters.shift()?.resolve(reply.result);
    else if (reply.failure === "stack")
      this.stop("Evaluation was stopped because it nests or recurses too deeply.");
    else if (reply.failure === "crash") this.stop(`The CUE engine crashed: ${reply.detail}`);
    else this.stop(`Evaluation was stopped at ${engineLimits.memoryBytes / 2 ** 20} MB of memory.`);
  }
}
