/** Finds the definition behind an entry's `type`. */
import { hasErrors, type Outcome, type Problem, problem } from "../../base/problem";
import { nearestTo } from "../../base/spelling";
import type { Evaluator } from "../../cue/engine/evaluator";
import { builtInTypes } from "../built-in";
import { storeDefinition } from "../definition/stored";
import type { Catalog, Definition, DefinitionKind } from "../model";
import type { Use } from "../render/component";
import { type Entry, invalidApplication, locateType } from "./spec";

/** Says only once that the built-in definitions are not at hand. */
export function withOneOffer(problems: readonly Problem[]): Problem[] {
  const first = problems.find(({ code }) => code === "missing-built-ins");
  return problems.filter((each) => each.code !== "missing-built-ins" || each === first);
}

export function findDefinition(catalog: Catalog, kind: DefinitionKind, entry: Entry): Outcome<Definition> {
  const location = locateType(entry);
  const name = entry.type.replace(/@v.*/s, "");
  if (name === "") return { problems: [invalidApplication(location, `This ${kind} needs a type.`)] };
  const definition = catalog.find(kind, name, location.uri);
  if (definition) {
    const message = `Revisions are on the cluster. This is shown with the ${name} at hand.`;
    return {
      value: definition,
      problems: name === entry.type ? [] : [problem("info", "pinned-revision", location, message)],
    };
  }

  if (builtInTypes[kind].has(name)) {
    const message =
      `KubeVela's built-in definitions, such as ${name}, are not at hand. Name a folder that has them ` +
      "in the setting kubevela.definitions.paths, or with --defs.";
    return { problems: [problem("info", "missing-built-ins", location, message)] };
  }
  const names = [...catalog.list(kind, location.uri).map((each) => each.name), ...builtInTypes[kind]];
  const nearest = nearestTo(name, names);
  const hint = nearest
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
