/** Who waits for whom in a workflow: its steps, and the components within each `deploy` step. */
import type { Application, Catalog } from "../model";
import { listedPolicies, loadedPolicies, overridden } from "./deploy-step";
import { type Component, componentsOf, type Entry } from "./spec";
import {
  appliedBy,
  dependenciesOf,
  inputsOf,
  type Name,
  namesOfStep,
  outputsOf,
  reads,
  readsOwnValue,
} from "./wiring";
import type { Mode, Step, Workflow } from "./workflow";

export interface Task {
  readonly name: string;
  readonly entry: Entry;
  /** A component has none. */
  readonly step?: Step;
  /** Those whose `dependsOn`, `inputs` and `outputs` it has. A step takes on those of the component it applies. */
  readonly parts: readonly Entry[];
  /** The sub-steps of a group, or the components of a `deploy`. */
  readonly members: readonly Task[];
}

export interface Wait {
  readonly task: Task;
  readonly awaited: Task;
  readonly reason: "order" | "member" | "dependsOn" | "input";
  /** Where it is written. Order and nesting need no name. */
  readonly name?: Name;
  /** Several answer to the name, and any of them may end the wait. */
  readonly hasRivals?: boolean;
}

/** A name that nothing answers to, so that its task waits for ever. */
export interface Unresolved {
  readonly task: Task;
  readonly reason: "dependsOn" | "input";
  readonly name: Name;
  /** The `deploy` step among whose components it was sought. Without one, it was sought among the steps. */
  readonly within?: Task;
}

export class Waits {
  /** Each task, followed by its members. */
  readonly all: readonly Task[];
  readonly resolved: Wait[] = [];
  readonly unresolved: Unresolved[] = [];
  /** What must end before a task can. A member also has all that keeps its group from starting. */
  private readonly blockers = new Map<Task, Wait[]>();

  constructor(
    readonly tasks: readonly Task[],
    mode: Mode,
  ) {
    const withMembers = (task: Task): Task[] => [task, ...task.members.flatMap(withMembers)];
    this.all = tasks.flatMap(withMembers);
    const steps = this.all.filter(({ step }) => step);
    const add = (siblings: readonly Task[], order: Mode, inherited: readonly Wait[], group?: Task): void => {
      for (const [index, task] of siblings.entries()) {
        const before = order === "StepByStep" ? siblings[index - 1] : undefined;
        const own = task.step ? this.resolve(task, steps) : this.resolve(task, siblings, group);
        if (before) own.push({ task, awaited: before, reason: "order" });
        this.resolved.push(...own);
        const toStart = [...inherited, ...own.filter(({ hasRivals }) => !hasRivals)];
        const toEnd = task.members.map((awaited): Wait => ({ task, awaited, reason: "member" }));
        this.blockers.set(task, [...toStart, ...toEnd]);
        add(task.members, task.step?.subSteps.length ? task.step.mode : "DAG", toStart, task);
      }
    };
    add(tasks, mode, []);
  }

  /** Whether a `deploy` step applies it, which has its own rules for inputs and outputs. */
  isDeployed({ nodes }: Component): boolean {
    return this.all.some(({ step, entry }) => !step && entry.nodes[0] === nodes[0]);
  }

  /** The shortest chain of waits by which `task` cannot end before `awaited` has. */
  chain(task: Task, awaited: Task): Wait[] | undefined {
    const reached = new Map<Task, { by: Wait; from: Task } | undefined>([[task, undefined]]);
    for (const from of reached.keys()) {
      if (from === awaited) break;
      for (const by of this.blockers.get(from) ?? [])
        if (!reached.has(by.awaited)) reached.set(by.awaited, { by, from });
    }
    if (!reached.has(awaited)) return undefined;
    const chain: Wait[] = [];
    for (let link = reached.get(awaited); link; link = reached.get(link.from)) chain.push(link.by);
    return chain.reverse();
  }

  /** The cycle that starts with this wait, if it is part of one and no rival can end it. */
  cycleFrom(wait: Wait): Wait[] | undefined {
    const rivals = wait.hasRivals
      ? this.resolved.filter(({ task, name }) => task === wait.task && name === wait.name)
      : [];
    return rivals.every((each) => this.closing(each)) ? this.closing(wait) : undefined;
  }

  private closing(wait: Wait): Wait[] | undefined {
    for (const held of [wait.task, ...wait.task.members]) {
      const chain = this.chain(wait.awaited, held);
      if (chain) return [wait, ...chain];
    }
    return undefined;
  }

  private resolve(task: Task, peers: readonly Task[], within?: Task): Wait[] {
    const waitsFor = (reason: Unresolved["reason"], name: Name, found: readonly Task[]): Wait[] => {
      if (found.length === 0) this.unresolved.push({ task, reason, name, within });
      return found.map((awaited) => ({ task, awaited, reason, name, hasRivals: found.length > 1 }));
    };
    // Within `deploy`, an input takes a whole output and nothing else.
    const gives = ({ parts }: Task, from: string): boolean =>
      parts.flatMap(outputsOf).some(({ text }) => (task.step ? reads(from, text) : from === text));
    return [
      ...task.parts
        .flatMap(dependenciesOf)
        .flatMap((name) => waitsFor("dependsOn", name, named(name.text, peers))),
      ...task.parts.flatMap(inputsOf).flatMap((name) => {
        const givers = peers.filter((peer) => gives(peer, name.text));
        return givers.length === 0 && task.step && readsOwnValue(name.text)
          ? []
          : waitsFor("input", name, givers);
      }),
    ];
  }
}

/** A step's own name comes before the one that another has from its properties. */
export function named(name: string, tasks: readonly Task[]): Task[] {
  const exact = tasks.filter((task) => task.name === name);
  return exact.length > 0 ? exact : tasks.filter(({ step }) => step && namesOfStep(step).includes(name));
}

/** A Workflow resource alone has no Application. */
export function waitsOf(workflow: Workflow, catalog: Catalog, application?: Application): Waits {
  const components = application ? componentsOf(application) : [];
  const policies = application ? loadedPolicies(application, catalog, workflow) : [];
  function taskOf(step: Step): Task {
    const deployed = step.type === "deploy" ? overridden(components, listedPolicies(step, policies)) : [];
    return {
      name: step.name,
      entry: step,
      step,
      parts: [step.generated ? [] : step, appliedBy(step, components) ?? []].flat(),
      members: step.subSteps.length > 0 ? step.subSteps.map(taskOf) : deployed.map(componentTask),
    };
  }
  return new Waits(workflow.steps.map(taskOf), workflow.mode);
}

/** Among the components themselves, whichever steps apply them. */
export function waitsOfComponents(components: readonly Component[]): Waits {
  return new Waits(components.map(componentTask), "DAG");
}

function componentTask(entry: Component): Task {
  return { name: entry.name, entry, parts: [entry], members: [] };
}
