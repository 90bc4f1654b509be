import type { Evaluator } from "../cue/engine/evaluator";
import type { Application, Catalog, Definition, VelaFile } from "../vela/model";
import type { TerraformModules } from "../vela/terraform/modules";

/** What the features need from outside. Each shell makes one. */
export interface Core {
  readonly evaluator: Evaluator;
  readonly catalog: Catalog;
  readonly modules: TerraformModules;
}

/** What a command or a preview is about. */
export type Item = Definition | Application;

/** In the order in which they are written. */
export function itemsOf(file: VelaFile): Item[] {
  return [...file.definitions, ...file.applications].sort(
    (a, b) => a.location.span.start - b.location.span.start,
  );
}
