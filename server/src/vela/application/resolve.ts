/** Finds the definition behind an entry's `type`. */
import { closest, distance } from "fastest-levenshtein";
import { hasErrors, type Outcome, type Problem, problem } from "../../base/problem";
import type { Evaluator } from "../../cue/engine/evaluator";
import { builtInTypes } from "../built-in";
import { storeDefinition } from "../definition/stored";
import type { Catalog, Definition, DefinitionKind } from "../model";
import type { Use } from "../render/component";
import { type Entry, invalidApplication, locateType } from "./spec";

/** Marks the problem of a built-in type whose definition is not at hand, which is no fault of the file. */
export const missingBuiltIns = "missing-built-ins";

/** Says only once that the built-in definitions are not at hand. */
export function withOneOffer(problems: readonly Problem[]): Problem[] {
  const first = problems.find(({ code }) => code === missingBuiltIns);
  return problems.filter((each) => each.code !== missingBuiltIns || each === first);
}

export function findDefinition(catalog: Catalog, kind: DefinitionKind, entry: Entry): Outcome<Definition> {
  const location = locateType(entry);
  const name = entry.type.replace(/@v.*/s, "");
  if (name === "") return { problems: [invalidApplication(location, `This ${kind} needs a type.`)] };
  const definition = catalog.find(kind, name, location.uri);
  if (definition) return { value: definition, problems: [] };

  if (builtInTypes[kind].has(name)) {
    const message =
      `KubeVela's built-in definitions, such as ${name}, are not at hand. Name a folder that has them ` +
      "in the setting kubevela.definitions.paths, or with --defs.";
    return { problems: [problem("info", missingBuiltIns, location, message)] };
  }
  const names = [...catalog.list(kind, location.uri).map((each) => each.name), ...builtInTypes[kind]];
  const nearest = closest(name, names);
  const hint =
    distance(name, nearest) <= Math.max(1, name.length / 4)
      ? `Did you mean ${nearest}?`
      : "If an addon provides it, add the addon's definitions to kubevela.definitions.paths or --defs.";
  return {
    problems: [
      problem("error", "unknown-type", location, `There is no ${kind} definition named ${name}. ${hint}`),
    ],
  };
}

export async function resolveUse(
  evaluator: Evaluator,
  catalog: Catalog,
  kind: DefinitionKind,
  entry: Entry,
): Promise<Outcome<Use>> {
  const { value: definition, problems } = findDefinition(catalog, kind, entry);
  if (definition === undefined) return { problems };
  const stored = await storeDefinition(evaluator, definition);
  if (stored.value === undefined || hasErrors(stored.problems))
    return { problems: [brokenDefinition(entry, stored.problems)] };
  return {
    value: { stored: stored.value, type: entry.type.replace("@v", "-v"), properties: entry.properties },
    problems,
  };
}

function brokenDefinition(entry: Entry, causes: readonly Problem[]): Problem {
  const errors = causes.filter(({ severity }) => severity === "error");
  const message = `The definition of ${entry.type} has an error: ${errors[0]?.message}`;
  const related = errors.map(({ location, message }) => ({ location, message }));
  return { ...problem("error", "broken-definition", locateType(entry), message), related };
}
