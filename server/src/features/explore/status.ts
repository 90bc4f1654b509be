/** Runs the status blocks over the states of what an input renders. */
import { isDeepStrictEqual } from "node:util";
import {
  along,
  isObject,
  type JsonObject,
  type JsonPath,
  objectAt,
  stringifyJson,
  valueAt,
} from "../../base/json";
import type { Kinds } from "../../kubernetes/kinds";
import { inState, type State, states } from "../../kubernetes/states";
import { inputsReadBy } from "../../vela/analysis/references";
import type { Reach } from "../../vela/probe/reach";
import { placeholder } from "../../vela/render/unknowns";
import { contextIn, statusInStates, type Subject, subjectAlone } from "../../vela/status/states";
import { type Bench, type Fault, keyOf, type Trial } from "./bench";

export class StatusCheck {
  /** The paths in `context` that the blocks read. */
  private readonly read: JsonPath[];
  /** By the values at those paths, which most inputs share. */
  private readonly known = new Map<string, readonly Fault[]>();

  constructor(
    private readonly bench: Bench,
    private readonly reach: Reach,
  ) {
    this.read = bench.units
      .filter(({ isStatus }) => isStatus)
      .flatMap(inputsReadBy)
      .map(({ root, steps }) => (root === "parameter" ? [root, ...steps] : steps));
  }

  async faultsOf({ result, owner, written }: Trial): Promise<readonly Fault[]> {
    const { stored, core, units } = this.bench;
    const hasStatus = units.some(({ isStatus }) => isStatus) && !/policy|step/.test(stored.definition.kind);
    if (!hasStatus || result === undefined) return [];
    const subject: Subject = { ...subjectAlone(stored, { ...result, sampled: true }), owner };
    const isUnknown = result.notes.length > 0 && subject.objects.length === 0;
    if (isUnknown || stringifyJson(subject.objects).includes(placeholder)) return [];

    const { kinds } = core.environment;
    const contexts = states.map((state) => contextIn(state, subject, kinds));
    const seen = stringifyJson(
      contexts.map((context) =>
        this.read.map((path) => [valueAt(context, ...path) ?? {}, valueAt(context, ...path) === undefined]),
      ),
    );
    let faults = this.known.get(seen);
    if (faults === undefined) {
      const { value, problems } = await statusInStates(core.evaluator, subject, kinds);
      faults = problems.map((problem) => {
        const failing = value?.states.find(({ errors }) =>
          errors.some((each) => problem.message.startsWith(each)),
        );
        return {
          key: keyOf(problem),
          problem,
          live: failing && along(this.read, liveIn(failing.state, subject, kinds)),
        };
      });
      this.known.set(seen, faults);
      for (const context of contexts.toReversed()) await this.reach.watchStatus(context, written.properties);
    }
    return faults;
  }
}

/** What a cluster has added to the objects by then. */
function liveIn(state: State, { objects }: Subject, kinds: Kinds): JsonObject {
  const live = objects.map(
    ({ key, resource }) => [key, additions(resource, inState(resource, state, kinds))] as const,
  );
  const [, output] = live.find(([key]) => key === undefined) ?? [];
  const outputs = live.flatMap(([key, added]) => (key === undefined ? [] : [[key, added] as const]));
  return { ...(output && { output }), ...(outputs.length > 0 && { outputs: Object.fromEntries(outputs) }) };
}

function additions(before: JsonObject, after: JsonObject): JsonObject {
  return Object.fromEntries(
    Object.entries(after)
      .filter(([key, value]) => !isDeepStrictEqual(before[key], value))
      .map(([key, value]) => [key, isObject(value) ? additions(objectAt(before, key) ?? {}, value) : value]),
  );
}
