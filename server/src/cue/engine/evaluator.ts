import { createHash } from "node:crypto";
import { LRUCache } from "lru-cache";
import { stringifyJson } from "../../base/json";
import { type Outcome, problem } from "../../base/problem";
import type { Location } from "../../base/span";
import { type Cue, type Engine, EngineFailure } from "./engine";

/** Work whose result depends on its input alone. Both are plain data, so a result outlives the worker. */
export type Job<Input, Result> = (cue: Cue, input: Input) => Promise<Result>;

/** Long enough that the views of one runaway share a failure, short enough to forgive a busy machine. */
const failureLifetime = 30_000;

/** The engine behind a cache keyed by content. */
export class Evaluator {
  private readonly results = new LRUCache<string, Promise<unknown>>({ max: 2000 });
  private readonly jobs = new Map<unknown, number>();

  constructor(private readonly engine: Engine) {}

  run<Input, Result>(job: Job<Input, Result>, input: Input): Promise<Result> {
    const id = this.jobs.get(job) ?? this.jobs.size;
    this.jobs.set(job, id);
    const key = `${id} ${createHash("sha256").update(stringifyJson(input)).digest("base64")}`;
    const cached = this.results.get(key);
    if (cached) return cached as Promise<Result>;

    const result = this.engine.run((cue) => job(cue, input));
    this.results.set(key, result);
    result.catch(() => this.results.set(key, result, { ttl: failureLifetime }));
    return result;
  }
}

/** Turns a runaway or a crash of the engine into a diagnostic on what was being evaluated. */
export async function guarded<T>(location: Location, work: () => Promise<Outcome<T>>): Promise<Outcome<T>> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof EngineFailure)) throw error;
    return { problems: [problem("error", "evaluation-stopped", location, error.message)] };
  }
}
