import { createHash } from "node:crypto";
import { setImmediate } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import { stringifyJson } from "../../base/json";
import { type Outcome, type Problem, problem, unexpected } from "../../base/problem";
import type { Location } from "../../base/span";
import { Abandoned, type Cue, type Engine, EngineFailure } from "./engine";

/** Work whose result depends on its input alone. Both are plain data, so a result outlives the worker. */
export type Job<Input, Result> = (cue: Cue, input: Input) => Promise<Result>;

/** A package that the surroundings supply, as plain data. */
export interface Library {
  readonly path: string;
  readonly files: readonly string[];
  /** The `#provider` whose calls it answers. */
  readonly provider?: string;
}

/** Long enough that the views of one runaway share a failure, short enough to forgive a busy machine. */
const failureLifetime = 30_000;

/** In characters of input, to which a result is roughly proportional. */
const cacheSize = 6_000_000;

interface Entry {
  readonly size: number;
  readonly result: Promise<unknown>;
  /** Of all who have asked for it while it was pending. */
  readonly signals: Set<AbortSignal | undefined>;
}

class Cache {
  readonly entries = new LRUCache<string, Entry>({
    max: 2000,
    maxSize: cacheSize,
    // One that is larger than the cache would not be kept at all, not even as a failure.
    sizeCalculation: ({ size }) => Math.min(size, cacheSize / 4),
  });
  private readonly jobs = new Map<unknown, number>();

  keyOf(job: unknown, input: string): string {
    const id = this.jobs.get(job) ?? this.jobs.size;
    this.jobs.set(job, id);
    return `${id} ${createHash("sha256").update(input).digest("base64")}`;
  }
}

/** The engine behind a cache keyed by content. */
export class Evaluator {
  /** A job that compiles a text takes `librariesFor` it as input, so that editing one spoils only such results. */
  constructor(
    private readonly engine: Engine,
    readonly librariesFor: (text: string) => readonly Library[] = () => [],
    private readonly cache = new Cache(),
    private readonly signal?: AbortSignal,
  ) {}

  /** The same evaluator, for work that is pointless once `signal` aborts. It then throws `Abandoned`. */
  until(signal: AbortSignal | undefined): Evaluator {
    return new Evaluator(this.engine, this.librariesFor, this.cache, signal);
  }

  /** The same engine with a cache of its own, for results that would only push out the others. */
  apart(): Evaluator {
    return new Evaluator(this.engine, this.librariesFor);
  }

  /** Between steps of work on this thread. It lets a hover in, and ends work that an edit has made pointless. */
  async giveWay(): Promise<void> {
    await setImmediate();
    if (this.signal?.aborted) throw new Abandoned();
  }

  async run<Input, Result>(job: Job<Input, Result>, input: Input): Promise<Result> {
    const text = stringifyJson(input);
    const key = this.cache.keyOf(job, text);
    for (;;) {
      if (this.signal?.aborted) throw new Abandoned();
      const { result, signals } =
        this.cache.entries.get(key) ?? this.start(key, text.length, (cue) => job(cue, input));
      signals.add(this.signal);
      try {
        return (await result) as Result;
      } catch (error) {
        // Others may have given the job up just before we asked for it.
        if (!(error instanceof Abandoned)) throw error;
      } finally {
        signals.delete(this.signal);
      }
    }
  }

  private start(key: string, size: number, work: (cue: Cue) => Promise<unknown>): Entry {
    const signals: Entry["signals"] = new Set();
    const result = this.engine.run(work, () => [...signals].some((signal) => !signal?.aborted));
    const entry = { size, result, signals };
    this.cache.entries.set(key, entry);
    result.catch((error: unknown) => {
      if (error instanceof Abandoned) this.cache.entries.delete(key);
      else this.cache.entries.set(key, entry, { ttl: failureLifetime });
    });
    return entry;
  }
}

/** Turns a runaway, a crash of the engine or a bug of ours into a diagnostic on what was being worked on. */
export async function guarded<T>(location: Location, work: () => Promise<Outcome<T>>): Promise<Outcome<T>> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof Abandoned) throw error;
    if (error instanceof EngineFailure)
      return { problems: [problem("error", "evaluation-stopped", location, error.message)] };
    return { problems: [unexpected(location, error)] };
  }
}

/** Whoever goes on to evaluate the same code with other input would most likely wait out the deadline again. */
export function wasStopped(problems: readonly Problem[]): boolean {
  return problems.some(({ code }) => code === "evaluation-stopped");
}
