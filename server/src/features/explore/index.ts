/** Searches for valid properties that break a definition, and for branches that no properties reach. */
import { isDeepStrictEqual } from "node:util";
import { formatPath, isObject, type Json, type JsonObject, stringAt } from "../../base/json";
import { hasErrors, type Outcome, type Problem, problem } from "../../base/problem";
import { encloses } from "../../base/span";
import { referenceType } from "../../vela/built-in";
import { type Stored, withStored } from "../../vela/definition/stored";
import type { Definition } from "../../vela/model";
import type { Reach } from "../../vela/probe/reach";
import { writeFlow } from "../../yaml/write";
import type { Core } from "../core";
import { atLevel } from "../levels";
import { levelsIn } from "../severities";
import { Bench } from "./bench";
import { type Failure, type Progress, Search } from "./search";

const defaultSeed = 1;

export interface Exploration {
  readonly branches: number;
  readonly reached: number;
  /** How many were tried, without those that only served to make a failure's smaller. */
  readonly inputs: number;
  /** For each problem that has an `example`: a case that shows it. */
  readonly cases: ReadonlyMap<Problem, JsonObject>;
  /** Why nothing was learnt. */
  readonly note?: string;
}

export function explore(
  core: Core,
  definition: Definition,
  seed = defaultSeed,
  progress: Progress = () => undefined,
): Promise<Outcome<Exploration>> {
  return withStored<Exploration>(core.evaluator, definition, async (stored) => {
    const note = obstacleIn(stored);
    if (note) return { value: { branches: 0, reached: 0, inputs: 0, cases: new Map(), note }, problems: [] };
    const bench = new Bench(core, stored);
    const search = new Search(bench, progress);
    await search.run(seed);

    const file = core.environment.file(definition.location.uri);
    const levelOf = file ? levelsIn(file, core.environment) : ({ severity }: Problem) => severity;
    const leveled = (each: Problem): Problem[] => atLevel(each, levelOf(each));
    const cases = new Map<Problem, JsonObject>();
    for (const failure of distinctFailures(search.failures.values()))
      for (const each of leveled(problemOf(bench, failure))) cases.set(each, caseOf(bench, failure));
    const failures = [...cases.keys()];
    const isInVain = search.rendered === 0 && !hasErrors(failures);
    const others = isInVain
      ? [neverRendered(definition, search)]
      : search.isCutShort
        ? []
        : unreached(search.reach);
    const { all, missed } = search.reach;
    return {
      value: {
        branches: all.length,
        reached: all.length - missed.length,
        inputs: search.inputs,
        cases,
        ...(isInVain && { note: "None of its inputs renders." }),
      },
      problems: [...failures, ...others.flatMap(leveled)].sort(
        (a, b) => a.location.span.start - b.location.span.start,
      ),
    };
  });
}

/** A field that one input lacks fails wherever it is read. The first place stands for all. */
function distinctFailures(failures: Iterable<Failure>): Failure[] {
  const all = [...failures].filter(({ isEcho }) => !isEcho);
  const repeats = (a: Failure, b: Failure): boolean =>
    a.problem.symptom === "absent-field" &&
    // A local name may mean another value in each place.
    /^(parameter|context)\b/.test(a.problem.message) &&
    a.problem.message === b.problem.message &&
    b.problem.location.span.start < a.problem.location.span.start &&
    isDeepStrictEqual(a.trial.written.properties, b.trial.written.properties);
  return all.filter((each) => !all.some((other) => repeats(each, other)));
}

function obstacleIn({ definition: { kind, name }, template }: Stored): string | undefined {
  if (template === undefined) return "It has no CUE template.";
  return kind === "component" && name === referenceType
    ? "KubeVela hands it objects that it copies from a cluster."
    : undefined;
}

/** One line on how it went. */
export function summaryOf(name: string, { branches, reached, inputs, cases, note }: Exploration): string {
  if (note) return `${name} was not explored. ${note}`;
  const counted = (count: number, noun: string): string =>
    `${count || "no"} ${noun}${count === 1 ? "" : "s"}`;
  const coverage = branches === 0 ? "It has no branches." : `${reached} of ${branches} branches reached.`;
  return `${name}: ${counted(cases.size, "failure")} in ${counted(inputs, "input")}. ${coverage}`;
}

function problemOf({ standIns }: Bench, { problem: found, trial: { input, written } }: Failure): Problem {
  const { context, standIn } = input;
  const example = written.properties;
  const circumstances = [
    Object.keys(example).length > 0
      ? `with the properties ${shortened(writeFlow(example))}`
      : "without any properties",
    ...(context ? leavesOf(context, ["context"]).map((each) => `where ${each}`) : []),
    ...(standIn && standIn !== standIns[0] ? [`on a ${stringAt(standIn.workload, "kind")}`] : []),
  ];
  const message = `${found.message.replace(/[^.?]$/, "$&.")} It happens ${circumstances.join(", ")}.`;
  return { ...found, message, example };
}

function shortened(text: string): string {
  return text.length > 300 ? `${text.slice(0, 300)}…` : text;
}

function leavesOf(value: Json, path: readonly string[]): string[] {
  if (!isObject(value)) return [`${formatPath(path)} is ${writeFlow(value)}`];
  return Object.entries(value).flatMap(([key, each]) => leavesOf(each, [...path, key]));
}

function caseOf({ standIns }: Bench, { problem: found, trial, unset, live }: Failure): JsonObject {
  const { context, standIn } = trial.input;
  const lastWord = unset?.match(/[\w-]+/g)?.at(-1);
  // Left to itself, a case would move on to a stand-in that the trait fits.
  const isAboutWorkload = standIn !== standIns[0] || trial.findings.some(({ cause }) => cause === "workload");
  return {
    name: lastWord ? `without ${lastWord}` : found.code.replaceAll("-", " "),
    // It renders, so only this tells that the result is not the right one.
    ...(trial.result && !live && { description: found.message }),
    properties: trial.written.properties,
    ...(context && { context }),
    ...(standIn && isAboutWorkload && { workload: standIn.workload }),
    ...(live && { live }),
  };
}

function neverRendered({ location }: Definition, { first }: Search): Problem {
  const { places = [], message = "" } = first?.findings[0] ?? {};
  const text = `None of the generated properties render, so nothing was explored. ${message}`;
  return problem("warning", "sample-failed", places[0] ?? location, text.trim());
}

/** Of nested branches, only the outermost. */
function unreached(reach: Reach): Problem[] {
  const { missed } = reach;
  return missed
    .filter(({ location: { span } }) => !missed.some(({ body }) => encloses(body.span, span)))
    .map(({ location, clauses, block }) => {
      const tried =
        block === "template" ? "No generated input" : "No generated input, in any state of its objects,";
      const message = reach.wasSkipped(location)
        ? `${tried} takes this branch.`
        : "This branch was not seen to be taken. It may wait for a cluster, or lie in a value that is never used.";
      return problem("info", "unreached-branch", clauses, message);
    });
}
