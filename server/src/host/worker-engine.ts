import { Abandoned, type Cue, type Engine, engineLimits } from "../cue/engine/engine";
import { EngineThread } from "./engine-thread";

/** Unwanted work may run on for this long, because letting it finish is mostly cheaper than a new worker. */
const graceMilliseconds = 500;

export interface WorkerOptions {
  /** The deadline of each job. */
  readonly milliseconds?: number;
  /** Stops the worker after so long without a job, which frees its memory. By default it stays. */
  readonly idleMilliseconds?: number;
  /** Go collects its garbage more often, which halves its heap. */
  readonly savesMemory?: boolean;
}

/** Runs the engine in a worker thread, which starts on first use and is replaced after any failure. */
export class WorkerEngine implements Engine {
  private thread?: EngineThread;
  private idleTimer?: NodeJS.Timeout;
  private queue: Promise<unknown> = Promise.resolve();

  /** `folder` holds cue.wasm, its memory and the worker's script. */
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
      this.thread = EngineThread.take(this.folder, this.options.savesMemory);
      await this.thread.ready;
    }
    return this.thread;
  }
}
