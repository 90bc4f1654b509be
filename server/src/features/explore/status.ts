/** Runs the status blocks over the states of what an input renders. */
import { type JsonPath, stringifyJson, valueAt } from "../../base/json";
import type { Problem } from "../../base/problem";
import { states } from "../../kubernetes/states";
import { outermost, referencesIn, trailOf } from "../../vela/analysis/references";
import type { Reach } from "../../vela/probe/reach";
import { placeholder } from "../../vela/render/unknowns";
import { contextIn, statusInStates, type Subject, subjectAlone } from "../../vela/status/states";
import { type Bench, type Fault, keyOf, type Trial } from "./bench";

export class StatusCheck {
  /** The paths in `context` that the blocks read. */
  private readonly read: JsonPath[];
  /** By the values at those paths, which most inputs share. */
  private readonly known = new Map<string, readonly Problem[]>();

  constructor(
    private readonly bench: Bench,
    private readonly reach: Reach,
  ) {
    this.read = bench.units
      .filter(({ isStatus }) => isStatus)
      .flatMap((unit) => referencesIn(unit).flatMap((node) => trailOf(unit, outermost(unit, node)) ?? []))
      .flatMap(({ root, steps }) => {
        const computed = steps.findIndex((step) => step.startsWith("["));
        const path = computed < 0 ? steps : steps.slice(0, computed);
        return root === undefined ? [] : [root === "parameter" ? [root, ...path] : path];
      });
  }

  async faultsOf({ result, owner, written }: Trial): Promise<Fault[]> {
    const { stored, core, units } = this.bench;
    const hasStatus = units.some(({ isStatus }) => isStatus) && !/policy|step/.test(stored.definition.kind);
    if (!hasStatus || result === undefined) return [];
    const subject: Subject = { ...subjectAlone(stored, { ...result, sampled: true }), owner };
    const isUnknown = result.notes.length > 0 && subject.objects.length === 0;
    if (isUnknown || stringifyJson(subject.objects).includes(placeholder)) return [];

    const contexts = states.map((state) => contextIn(state, subject));
    const seen = stringifyJson(
      contexts.map((context) =>
        this.read.map((path) => [valueAt(context, ...path) ?? {}, valueAt(context, ...path) === undefined]),
      ),
    );
    let problems = this.known.get(seen);
    if (problems === undefined) {
      ({ problems } = await statusInStates(core.evaluator, subject));
      this.known.set(seen, problems);
      for (const context of contexts.toReversed()) await this.reach.watchStatus(context, written.properties);
    }
    return problems.map((problem) => ({ key: keyOf(problem), problem }));
  }
}
