import type { Evaluator } from "../cue/engine/evaluator";
import type { Environment } from "../vela/environment";
import type { Application, Definition, VelaFile } from "../vela/model";
import type { TerraformModules } from "../vela/terraform/modules";

/** What the features need from outside. Each shell makes one. */
export interface Core {
  readonly evaluator: Evaluator;
  /** A second worker with a cache of its own, so that typing never queues behind long work. */
  readonly background: Evaluator;
  readonly environment: Environment;
  readonly modules: TerraformModules;
}

/** The same core, for work that is pointless once `signal` aborts. Such work throws `Abandoned`. */
export function until(core: Core, signal: AbortSignal): Core {
  return { ...core, evaluator: core.evaluator.until(signal) };
}

/** The same core, for long work. It outlives edits, and throws `Abandoned` once `signal` aborts. */
export function inBackground(core: Core, signal?: AbortSignal): Core {
  return { ...core, evaluator: core.background.until(signal) };
}

/** What a command or a preview is about. */
export type Item = Definition | Application;

/** In the order in which they are written. */
export function itemsOf(file: VelaFile): Item[] {
  return [...file.definitions, ...file.applications].sort(
    (a, b) => a.location.span.start - b.location.span.start,
  );
}
