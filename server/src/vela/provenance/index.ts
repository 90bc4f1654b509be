/** Where each rendered field came from. Nothing here runs until someone asks. */
import type { JsonPath } from "../../base/json";
import type { Evaluator } from "../../cue/engine/evaluator";
import type { Application } from "../model";
import type { Group } from "../render/application";
import type { RenderedObject } from "../render/component";
import { type Explained, mostTellingFirst, partAt } from "./explained";
import { explainFinished } from "./finish";
import { locateSource, type Origin } from "./origin";
import { type ExplainedObjects, explainStages } from "./stages";

export type { Origin } from "./origin";

/** A component with its traits, or a policy, as rendered. A definition alone has no entries. */
export type Rendering = Pick<Group, "entries" | "input" | "stages" | "objects">;

/**
 * The origins of a field, the most telling first: properties, defaults and the context, then the lines of
 * templates, then conditions. A path that does not exist has those of the nearest field around it.
 * With `application`, its own name, labels and annotations lead to their lines.
 */
export async function originsOf(
  evaluator: Evaluator,
  rendering: Rendering,
  object: RenderedObject,
  path: JsonPath,
  application?: Application,
): Promise<Origin[]> {
  const whole = await explainObject(evaluator, rendering, object);
  const around = path.map((_, index) => partAt(whole, path.slice(0, index + 1)));
  const part = around.findLast(Boolean) ?? whole;
  return part ? originsIn(rendering, part, application) : [];
}

export function originsIn(rendering: Rendering, { sources }: Explained, application?: Application): Origin[] {
  const { input, entries } = rendering;
  if (input === undefined) return [];
  return mostTellingFirst(sources).flatMap(
    (source) => locateSource(source, input, entries, application) ?? [],
  );
}

export async function explainObject(
  evaluator: Evaluator,
  { input, stages }: Rendering,
  object: RenderedObject,
): Promise<Explained | undefined> {
  if (input === undefined) return undefined;
  const definitions = input.uses.map(({ stored }) => stored);
  const known = cache.get(stages);
  const isCurrent = known?.definitions.every((stored, index) => stored === definitions[index]);
  const drafts = known && isCurrent ? known.drafts : await explainStages(evaluator, input.uses, stages);
  cache.set(stages, { definitions, drafts });
  const made = stages.at(-1)?.objects ?? [];
  const index = made.findIndex(({ stage, key }) => stage === object.stage && key === object.key);
  return explainFinished(object, drafts[index]?.explained, input);
}

/** The evaluator gives the same stages for the same input. A definition may have moved in its file since. */
const cache = new WeakMap<
  Rendering["stages"],
  { definitions: readonly object[]; drafts: ExplainedObjects }
>();
