import type { Entry } from "../../../vela/application/spec";
import { allSteps, type Mode, type Step } from "../../../vela/application/workflow";
import { withNote } from "./examples";
import type { ApplicationRule, Remark } from "./rule";
import type { Subject } from "./subject";
import { appliedBy, dependenciesOf, gives, inputsOf, type Name, namesOfStep } from "./wiring";

export const dependencyCycle: ApplicationRule = {
  code: "dependency-cycle",
  severity: "error",
  summary: "Components or steps wait for each other.",
  details:
    "The workflow never ends. `dependsOn` and `inputs` both wait, a group waits for its sub-steps, and in the " +
    "mode `StepByStep`, which is the default for written steps, each step waits for the one before it.",
  example: withNote(
    "components:\n  - {name: a, type: example, dependsOn: [b]}\n  - {name: b, type: example, dependsOn: [a]}",
  ),

  *check(subject) {
    // A cycle of components is one of the steps that apply them too.
    const reported = new Set<number>();
    for (const graph of [componentGraph(subject), stepGraph(subject)]) {
      for (const cycle of cyclesIn(graph)) {
        const names = cycle.flatMap(({ name }) => name ?? []);
        const [first, ...others] = names;
        if (first === undefined || names.some(({ location }) => reported.has(location.span.start))) continue;
        for (const { location } of names) reported.add(location.span.start);
        yield remarkOn(cycle, first, others);
      }
    }
  },
};

interface Wait {
  readonly from: Entry;
  readonly to: Entry;
  /** Where it is written. Order and nesting need no name. */
  readonly name?: Name;
  readonly verb: string;
}

type Graph = ReadonlyMap<Entry, readonly Wait[]>;

function remarkOn(cycle: readonly Wait[], first: Name, others: readonly Name[]): Remark {
  const start = cycle.findIndex(({ name }) => name === first);
  const waits = [...cycle.slice(start), ...cycle.slice(0, start)];
  const chain = waits.map(({ to, verb }) => `${verb} ${to.name}`).join(", which ");
  return {
    location: first.location,
    message: `This cycle never ends: ${waits[0]?.from.name} ${chain}.`,
    related: others.map(({ location }) => ({ location, message: "Part of the cycle" })),
  };
}

/** Of several that answer to a name, any may end the wait. */
function waitsOf<T extends Entry>(
  from: Entry,
  holder: Entry,
  all: readonly T[],
  namesOf: (each: T) => string[],
  partsOf: (each: T) => Entry[],
): Wait[] {
  const wait = (name: Name, verb: string, [to, ...others]: T[]): Wait[] =>
    to && others.length === 0 ? [{ from, to, name, verb }] : [];
  return [
    ...dependenciesOf(holder).flatMap((name) =>
      wait(
        name,
        "depends on",
        all.filter((each) => namesOf(each).includes(name.text)),
      ),
    ),
    ...inputsOf(holder).flatMap((name) =>
      wait(
        name,
        "takes an input from",
        all.filter((each) => partsOf(each).some((part) => gives(part, name))),
      ),
    ),
  ];
}

function componentGraph({ components }: Subject): Graph {
  return new Map(
    components.map((each) => [
      each,
      waitsOf(
        each,
        each,
        components,
        ({ name }) => [name],
        (one) => [one],
      ),
    ]),
  );
}

function stepGraph(subject: Subject): Graph {
  const { workflow } = subject;
  const graph = new Map<Entry, Wait[]>();
  const all = workflow ? allSteps(workflow) : [];
  const partsOf = (step: Step): Entry[] =>
    [step.generated ? [] : step, appliedBy(step, subject) ?? []].flat();

  function add(steps: readonly Step[], mode: Mode, inherited: readonly Wait[]): void {
    for (const [index, from] of steps.entries()) {
      const before = mode === "StepByStep" ? steps[index - 1] : undefined;
      const toStart = [
        ...inherited.map((wait) => ({ ...wait, from })),
        ...partsOf(from).flatMap((part) => waitsOf(from, part, all, namesOfStep, partsOf)),
        ...(before ? [{ from, to: before, verb: "runs after" }] : []),
      ];
      graph.set(from, [...toStart, ...from.subSteps.map((to) => ({ from, to, verb: "contains" }))]);
      add(from.subSteps, from.mode, toStart);
    }
  }
  if (workflow) add(workflow.steps, workflow.mode, []);
  return graph;
}

/** One for each edge that leads back in a depth-first search. */
function cyclesIn(graph: Graph): Wait[][] {
  const cycles: Wait[][] = [];
  const visited = new Set<Entry>();
  function visit(entry: Entry, trail: readonly Wait[]): void {
    const start = trail.findIndex(({ from }) => from === entry);
    if (start >= 0) cycles.push(trail.slice(start));
    if (visited.has(entry)) return;
    visited.add(entry);
    for (const wait of graph.get(entry) ?? []) visit(wait.to, [...trail, wait]);
  }
  for (const entry of graph.keys()) visit(entry, []);
  return cycles;
}
