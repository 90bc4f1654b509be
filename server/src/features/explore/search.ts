/** Decides which inputs to try, and boils each fault down to its smallest. */
import { startsWith, stringifyJson } from "../../base/json";
import { problem } from "../../base/problem";
import { completed, randomFrom, type Taste } from "../../vela/explore/complete";
import type { Goal } from "../../vela/explore/conditions";
import { branchGoals, choiceGoals, type Pack, packsOf, type Risk, risksIn } from "../../vela/explore/goals";
import { shrink } from "../../vela/explore/shrink";
import { isOptional, type Slot } from "../../vela/explore/slots";
import { Reach } from "../../vela/probe/reach";
import type { StandIn } from "../../vela/render/stand-in";
import { type Bench, type Fault, type Input, keyOf, type Trial } from "./bench";
import { refusalsIn } from "./refusals";
import { StatusCheck } from "./status";

export interface Failure extends Fault {
  /** The smallest that shows it. */
  readonly trial: Trial;
  /** It only follows from another failure. */
  readonly isEcho?: boolean;
}

export type Progress = (done: number, total: number) => void;

/** Counts, and no deadline, so that a seed gives the same result on every machine. */
const limits = {
  /** Inputs for each of the search's stages. */
  inputs: 150,
  /** A template gets about this many characters' worth of random inputs. */
  randomText: 40_000,
  randomInputs: 24,
  /** Each runaway costs the engine's whole deadline. */
  stops: 2,
};

export class Search {
  readonly reach: Reach;
  readonly failures = new Map<string, Failure>();
  /** The first input, which is the smallest that does something. */
  first?: Trial;
  inputs = 0;
  rendered = 0;
  private readonly status: StatusCheck;
  private readonly tried = new Set<string>();
  /** Optional slots that the template fails without. Later inputs have them, so that it gets further. */
  private readonly needed = new Set<Slot>();
  private standIn?: StandIn;

  constructor(
    private readonly bench: Bench,
    private readonly progress: Progress,
  ) {
    this.reach = new Reach(bench.core.evaluator, bench.stored.definition);
    this.status = new StatusCheck(bench, this.reach);
    this.standIn = bench.standIns[0];
  }

  async run(seed: number): Promise<void> {
    const { units, slots, values, standIns, stored } = this.bench;
    const risks = units.flatMap((unit) => risksIn(unit, slots)).slice(0, limits.inputs);
    const branches = units.flatMap((unit) => branchGoals(unit, slots));
    const taking = branches.flatMap((each) => each.taking);
    const packs = packsOf([
      ...taking,
      ...branches.flatMap(({ skipping }) => skipping),
      ...(await choiceGoals(slots, values)),
    ]).slice(0, limits.inputs);
    const random = randomFrom(seed);
    const randomInputs = Math.min(
      limits.randomInputs,
      Math.ceil(limits.randomText / (stored.template?.text.length || 1)),
    );

    const steps: (() => Promise<unknown>)[] = [
      ...risks.map((risk) => () => this.tryRisk(risk)),
      async () => (this.first = await this.tryGoal({ plan: {} })),
      ...packs.map((pack) => () => this.tryPack(pack)),
      ...standIns.slice(1).map((standIn) => async () => {
        for (const pack of packs.slice(0, standIn === standIns[1] ? 12 : 3))
          if (!this.isCutShort) await this.tryInput({ ...this.inputFor(pack), standIn });
      }),
      // A branch that its pack did not reach may need an input to itself.
      async () => {
        for (const { location, taking } of branches)
          for (const goal of taking)
            if (!this.reach.isTaken(location) && this.hasRoom(3)) await this.tryGoal(goal);
      },
      // Branches may contradict each other only away from the bounds that their pack has chosen.
      ...packsOf(taking)
        .slice(0, 1)
        .map((goal) => () => this.tryGoal(goal)),
      // A template may look for entries that are alike.
      ...packs.slice(0, 1).map((pack) => () => this.tryInput({ ...this.inputFor(pack), repeats: true })),
      ...Array.from(
        { length: randomInputs },
        () => () => this.tryInput(this.inputFor({ plan: {} }, { random, needed: this.needed })),
      ),
    ];
    for (const [index, step] of steps.entries()) {
      if (this.isCutShort) return;
      this.progress(index, steps.length);
      await step();
    }
  }

  get isCutShort(): boolean {
    return this.bench.stops >= limits.stops;
  }

  private hasRoom(stages: number): boolean {
    return this.inputs < stages * limits.inputs && !this.isCutShort;
  }

  private inputFor({ plan, context }: Goal, taste: Taste = { needed: this.needed }): Input {
    return { plan: completed(this.bench.slots[0], plan, taste), context, standIn: this.standIn };
  }

  /** One goal that fails to render hides what the others would show, so they part ways. */
  private async tryPack(pack: Pack): Promise<void> {
    const { result, stopped } = await this.tryGoal(pack);
    const { goals } = pack;
    // If even the smallest input fails, no choice of goals is to blame.
    const isHopeless = this.rendered === 0 && this.inputs > 20;
    if (result || stopped || goals.length === 1 || isHopeless) return;
    for (const half of [goals.slice(0, goals.length >> 1), goals.slice(goals.length >> 1)])
      for (const smaller of packsOf(half)) if (this.hasRoom(2)) await this.tryPack(smaller);
  }

  /** Adds conditional fields that turn out to be required, and moves a trait to a stand-in that it fits. */
  private async tryGoal(goal: Goal, taste: Taste = { needed: this.needed }): Promise<Trial> {
    const input = this.inputFor(goal, taste);
    const trial = await this.tryInput(input);
    const missing = trial.findings.flatMap(({ code, property = [] }) => {
      const path = property.map((step) => (typeof step === "number" ? 0 : step));
      const isLacking = (slot: Slot): boolean =>
        slot.path.length > 0 && startsWith(path, slot.path) && !isOptional(slot) && !taste.needed?.has(slot);
      return code === "missing-property" ? this.bench.slots.filter(isLacking) : [];
    });
    if (missing.length > 0)
      return this.tryGoal(goal, { needed: new Set([...(taste.needed ?? []), ...missing]) });
    if (trial.result || !trial.findings.some(({ cause }) => cause === "workload")) return trial;
    for (const standIn of this.bench.standIns.slice(0, this.rendered > 0 ? 2 : undefined)) {
      const other = await this.tryInput({ ...input, standIn });
      if (other.result === undefined) continue;
      if (this.rendered === 1) this.standIn = standIn;
      return other;
    }
    return trial;
  }

  private async tryRisk({ unset, ...goal }: Risk): Promise<void> {
    const needed = new Set([...this.needed].filter((slot) => slot !== unset?.slot));
    const before = new Set(this.failures.keys());
    const trial = await this.tryGoal(goal, { needed });
    if (unset === undefined || trial.result) return;
    const cured = await this.bench.run(this.inputFor(goal, { needed: new Set([...needed, unset.slot]) }));
    const remaining = (await this.bench.faultsOf(cured)).map(({ key }) => key);
    const gone = (await this.bench.faultsOf(trial)).filter(({ key }) => !remaining.includes(key));
    if (gone.length > 0) this.needed.add(unset.slot);
    // A default or a comprehension can swallow the read's own error, and leave one that does not name the field.
    const isNamed = gone.some(({ problem: { code } }) => code === "unguarded-optional");
    for (const { key } of gone) {
      const failure = this.failures.get(key);
      if (failure?.problem.code !== "evaluation-error" || before.has(key)) continue;
      const message = `${unset.text} is optional and not set, but is read without a guard.`;
      const related = [{ location: failure.problem.location, message: failure.problem.message }];
      const named = { ...problem("error", "unguarded-optional", unset.location, message), related };
      const isEcho =
        isNamed || [...this.failures.values()].some((each) => keyOf(each.problem) === keyOf(named));
      this.failures.set(key, { ...failure, problem: named, unset: unset.text, isEcho });
    }
  }

  private async tryInput(input: Input): Promise<Trial> {
    const trial = await this.bench.run(input);
    const { result, refused, written } = trial;
    const id = stringifyJson([
      written.properties,
      input.context ?? {},
      this.bench.standIns.findIndex((each) => each === input.standIn),
    ]);
    if (this.tried.has(id)) return trial;
    this.tried.add(id);
    this.inputs++;
    if (result) this.rendered++;

    const evaluation = result?.evaluation ?? refused;
    if (evaluation) await this.reach.watchTemplate(evaluation);
    // Namesakes that contradict each other are their user's mistake.
    if (input.repeats) return trial;
    const checks = [
      (each: Trial) => this.bench.faultsOf(each),
      (each: Trial) => refusalsIn(this.bench, each),
      (each: Trial) => this.status.faultsOf(each),
    ];
    for (const check of checks)
      for (const fault of await check(trial))
        if (!this.failures.has(fault.key)) await this.record({ ...fault, trial }, check);
    return trial;
  }

  private async record(first: Failure, check: (trial: Trial) => Promise<readonly Fault[]>): Promise<void> {
    let smallest = first;
    const fails = async (change: Partial<Input>): Promise<boolean> => {
      if (first.trial.stopped || this.isCutShort) return false;
      const trial = await this.bench.run({ ...smallest.trial.input, ...change });
      const fault = (await check(trial)).find(({ key }) => key === first.key);
      if (fault) smallest = { ...fault, trial };
      return fault !== undefined;
    };
    await fails({ context: undefined });
    await fails({ standIn: this.bench.standIns[0] });
    await shrink(this.bench.slots[0], first.trial.input.plan, (plan) => fails({ plan }));
    this.failures.set(first.key, smallest);
    if (smallest.trial.result === undefined)
      for (const { location } of [smallest.problem, ...(smallest.problem.related ?? [])])
        this.reach.noteErrorAt(location);
  }
}
