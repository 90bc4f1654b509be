/** From cases to their definition, and back. */
import { stringAt } from "../../base/json";
import { byRank } from "../../base/order";
import { type Outcome, type Problem, problem } from "../../base/problem";
import { nearestTo } from "../../base/spelling";
import { nodeAt } from "../../yaml/navigate";
import { findDefinition } from "../application/resolve";
import { builtInTypes } from "../built-in";
import { type Environment, ownFiles } from "../environment";
import { type Definition, type DefinitionKind, definitionKinds } from "../model";
import { splitType } from "../revision";
import { type Case, invalidCase, type Suite } from "./model";

const sourceOrder = ["workspace", "path", "cluster", "chart"];

/** All in the user's own files, in order of file name. */
function suitesIn(environment: Environment): Suite[] {
  return ownFiles(environment, ({ suites }) => suites !== undefined).flatMap(({ suites = [] }) => suites);
}

export function suitesOf(definition: Definition, environment: Environment): Suite[] {
  return suitesIn(environment).filter((suite) => {
    if (splitType(suite.name).name !== definition.name) return false;
    const found = definitionOf(suite, environment).value;
    const { uri, span } = definition.location;
    return found?.location.uri === uri && found.location.span.start === span.start;
  });
}

export function casesOf(definition: Definition, environment: Environment): Case[] {
  return suitesOf(definition, environment).flatMap(({ cases }) => cases);
}

/** The catalog answers for each kind, and the nearest answer wins. */
export function definitionOf(suite: Suite, environment: Environment): Outcome<Definition> {
  const { name, location, node } = suite;
  if (name === "") return { problems: [] };
  const kinds = kindsOf(suite);
  const found = new Set(kinds.flatMap((kind) => environment.lookUp(kind, name, location).definition ?? []));
  const hasWorkload = suite.cases.some((each) => nodeAt(each.node, "workload"));
  const rankOf = (each: Definition): number[] => [
    Number(hasWorkload && each.kind !== "trait"),
    sourceOrder.indexOf(environment.sourceOf(each).kind),
    -sharedSteps(environment.canonical(location.uri), environment.canonical(each.location.uri)),
  ];
  const compare = byRank(rankOf);
  const [first, second] = [...found].sort(compare);
  if (first && second && compare(first, second) === 0) {
    const message = `Both a ${first.kind} and a ${second.kind} are named ${name}. Add kind: ${first.kind} or kind: ${second.kind}.`;
    return { problems: [invalidCase(location, message)] };
  }
  const kind = first?.kind ?? kinds.find((each) => builtInTypes[each].has(splitType(name).name));
  if (kind === undefined) return { problems: [notFound(suite, kinds, environment)] };
  // The catalog's remarks stand on an entry's `type`.
  const entries = node.entries
    .filter(({ key }) => key === "definition")
    .map((each) => ({ ...each, key: "type" }));
  return findDefinition(environment, kind, { name, type: name, nodes: [{ ...node, entries }] });
}

/** Those that its definition may have. */
export function kindsOf({ node }: Suite): readonly DefinitionKind[] {
  const named = definitionKinds.filter((kind) => kind === stringAt(node.value, "kind"));
  return named.length > 0 ? named : definitionKinds;
}

function notFound(
  { name, location }: Suite,
  kinds: readonly DefinitionKind[],
  environment: Environment,
): Problem {
  const names = kinds.flatMap((kind) => environment.list(kind, location.uri).map((each) => each.name));
  const meant = nearestTo(name, names);
  const hint = meant ? `Did you mean ${meant}?` : "Name its folder in --defs or kubevela.definitions.paths.";
  const message = `There is no ${kinds.length === 1 ? `${kinds[0]} ` : ""}definition named ${name}. ${hint}`;
  const fixes = meant ? [{ title: `Change to ${meant}`, edits: [{ span: location.span, text: meant }] }] : [];
  return { ...problem("error", "unknown-type", location, message), fixes };
}

function sharedSteps(from: string, to: string): number {
  const start = from.split("/");
  return to.split("/").findIndex((step, index) => step !== start[index]);
}
