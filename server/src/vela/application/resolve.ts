/** Finds the definition behind an entry's `type`. */
import { hasErrors, type Outcome, type Problem, problem } from "../../base/problem";
import { nearestTo } from "../../base/spelling";
import type { Evaluator } from "../../cue/engine/evaluator";
import { nodeAt } from "../../yaml/navigate";
import { builtInTypes } from "../built-in";
import { storeForRendering } from "../definition/stored";
import type { Catalog, Definition, DefinitionKind } from "../model";
import type { Use } from "../render/component";
import { autoUpdateAnnotation, newestUnder, splitType } from "../revision";
import { withRenaming } from "./misspelling";
import { type Entry, invalidApplication, locateType } from "./spec";

const usableKinds = ["component", "trait", "policy", "workflow-step"] as const;

/** Says only once that the built-in definitions are not at hand. */
export function withOneOffer(problems: readonly Problem[]): Problem[] {
  const first = problems.find(({ code }) => code === "missing-built-ins");
  return problems.filter((each) => each.code !== "missing-built-ins" || each === first);
}

export function findDefinition(catalog: Catalog, kind: DefinitionKind, entry: Entry): Outcome<Definition> {
  const location = locateType(entry);
  const { name, revision } = splitType(entry.type);
  if (name === "") return { problems: [invalidApplication(location, `This ${kind} needs a type.`)] };
  if (revision !== undefined && (revision === "" || entry.type !== `${name}@v${revision}`)) {
    const meant = revision === "" ? name : `${name}@v${revision}`;
    return {
      problems: [
        unknownType(entry, `A revision is written as @v and a version. Did you mean ${meant}?`, meant),
      ],
    };
  }
  const { definition, rivals, otherRevisions, pin } = catalog.lookUp(kind, entry.type, location);
  if (definition === undefined && otherRevisions?.length) {
    const message = `There is no ${kind} definition ${entry.type}. ${revisionAdvice(entry, otherRevisions)}`;
    return { problems: [unknownType(entry, message)] };
  }
  if (definition === undefined) return { problems: [notFound(catalog, kind, entry, pin)] };

  const problems = rivals.length > 0 ? [ambiguousType(entry, [definition, ...rivals])] : [];
  if (otherRevisions) {
    const message = `${entry.type} is not at hand, so this is shown with the latest ${name}. ${revisionAdvice(entry, otherRevisions)}`;
    problems.push(problem("info", "pinned-revision", location, message));
  }
  return { value: definition, problems };
}

function notFound(catalog: Catalog, kind: DefinitionKind, entry: Entry, pin: string | undefined): Problem {
  const location = locateType(entry);
  const { name } = splitType(entry.type);
  if (pin === "cluster") {
    const message = `.vela-ls.yaml pins ${name} to the cluster, and no cluster at hand has it.`;
    return problem("info", "missing-built-ins", location, message);
  }
  const isBuiltIn = builtInTypes[kind].has(name);
  if (pin !== undefined && !(pin === "chart" && isBuiltIn))
    return unknownType(
      entry,
      `.vela-ls.yaml pins ${name} to ${pin}, which has no ${kind} definition of that name.`,
    );
  if (isBuiltIn) {
    const message =
      `KubeVela's built-in definitions, such as ${name}, are not at hand. Get them with "KubeVela: Download ` +
      'Built-in Definitions" or vela-ls fetch' +
      (pin
        ? `: .vela-ls.yaml pins ${name} to the chart.`
        : ", or name a folder in kubevela.definitions.paths or --defs.");
    return problem("info", "missing-built-ins", location, message);
  }
  const namesOf = (sought: DefinitionKind): string[] => [
    ...catalog.list(sought, location.uri).map((each) => each.name),
    ...builtInTypes[sought],
  ];
  const other = usableKinds.find((each) => each !== kind && namesOf(each).includes(name));
  if (other)
    return unknownType(
      entry,
      `There is no ${kind} definition named ${name}. It is a ${other.replace("-", " ")} type.`,
    );
  const nearest = nearestTo(name, namesOf(kind));
  const hint = nearest
    ? `Did you mean ${nearest}?`
    : "If an addon provides it, add the addon's definitions to kubevela.definitions.paths or --defs.";
  const meant = nearest && nearest + entry.type.slice(name.length);
  return unknownType(entry, `There is no ${kind} definition named ${name}. ${hint}`, meant);
}

function unknownType(entry: Entry, message: string, meant?: string): Problem {
  const found = problem("error", "unknown-type", locateType(entry), message);
  return meant === undefined ? found : withRenaming(found, nodeAt(entry.nodes[0], "type"), meant);
}

function revisionAdvice({ type }: Entry, atHand: readonly string[]): string {
  if (atHand.length === 0) return "The cluster's revision may differ.";
  const listed = `At hand: ${atHand.map((each) => `v${each}`).join(", ")}.`;
  const isPrefix = newestUnder(splitType(type).revision ?? "", atHand) !== undefined;
  return isPrefix
    ? `${listed} A part of a version needs the annotation ${autoUpdateAnnotation}: "true".`
    : listed;
}

function ambiguousType(entry: Entry, claimants: readonly Definition[]): Problem {
  const message =
    `${claimants.length} definitions of ${entry.type} are equally near, and the first is used. ` +
    "Remove the others, or pin one in .vela-ls.yaml.";
  const related = claimants.map(({ location }, index) => ({
    location,
    message: index === 0 ? "This one is used" : "This one is not",
  }));
  return { ...problem("warning", "ambiguous-type", locateType(entry), message), related };
}

export async function resolveUse(
  evaluator: Evaluator,
  catalog: Catalog,
  kind: DefinitionKind,
  entry: Entry,
): Promise<Outcome<Use>> {
  const { value: definition, problems } = findDefinition(catalog, kind, entry);
  if (definition === undefined) return { problems };
  const stored = await storeForRendering(evaluator, definition);
  if (stored.value === undefined || hasErrors(stored.problems))
    return { problems: [brokenDefinition(entry, stored.problems, problems)] };
  return {
    value: { stored: stored.value, type: entry.type.replace("@v", "-v"), properties: entry.properties },
    problems,
  };
}

function brokenDefinition(entry: Entry, causes: readonly Problem[], remarks: readonly Problem[]): Problem {
  const errors = causes.filter(({ severity }) => severity === "error");
  // A sound namesake may be the one that is meant, and a warning would not show beside this error.
  const rivalry = remarks.find(({ code }) => code === "ambiguous-type");
  const lead = rivalry
    ? `Of several definitions of ${entry.type}, the one that is used`
    : `The definition of ${entry.type}`;
  const related = [
    ...errors.map(({ location, message }) => ({ location, message })),
    ...(rivalry?.related ?? []),
  ];
  const message = `${lead} has an error: ${errors[0]?.message}`;
  return { ...problem("error", "broken-definition", locateType(entry), message), related };
}
