/** Renders a definition with one input, and says what of the outcome is the definition's fault. */
import { isDeepStrictEqual } from "node:util";
import {
  isObject,
  type JsonObject,
  type JsonPath,
  mergedOver,
  objectAt,
  startsWith,
  stringAt,
  stringifyJson,
  valueAt,
  withValueAt,
} from "../../base/json";
import { type Problem, problem } from "../../base/problem";
import { EngineFailure } from "../../cue/engine/engine";
import { type Unit, unitsOfDefinition } from "../../vela/analysis/unit";
import type { Stored } from "../../vela/definition/stored";
import type { Plan } from "../../vela/explore/plan";
import { type Slot, slotsOf } from "../../vela/explore/slots";
import { Values, type Written } from "../../vela/explore/values";
import { type Attempt, attemptAlone, replacementAlone } from "../../vela/render/alone";
import type { StageFinding } from "../../vela/render/findings";
import type { Owner } from "../../vela/render/metadata";
import { isPatchHole } from "../../vela/render/patch-holes";
import { sampleContext, sampleOwner } from "../../vela/render/sample-context";
import { type StandIn, standInsFor } from "../../vela/render/stand-in";
import type { Core } from "../core";
import { isOwedToGuess } from "../sample-faults";
import { takesUnlistedFields } from "../shapes";
import { isRefusedByParameter } from "./parameter-checks";

export interface Input {
  /** It is completed. */
  readonly plan: Plan;
  readonly context?: JsonObject;
  /** For a trait. */
  readonly standIn?: StandIn;
  /** The entries of lists are alike. */
  readonly repeats?: boolean;
}

export interface Trial extends Attempt {
  readonly input: Input;
  readonly written: Written;
  readonly owner: Owner;
  /** Why the engine gave up on it. */
  readonly stopped?: string;
}

export interface Fault {
  /** The same for every input that shows it. */
  readonly key: string;
  readonly problem: Problem;
  /** The optional property that is read without a guard. */
  readonly unset?: string;
  /** For a status block's fault: a case's `live` that shows it. */
  readonly live?: JsonObject;
}

/** How often the made-up values of one input are replaced, since one refusal can hide another. */
const repairs = 3;

export class Bench {
  readonly units: readonly Unit[];
  readonly slots: readonly [Slot, ...Slot[]];
  readonly values: Values;
  /** For each kind a bare one, then a furnished one. Only a trait has any. */
  readonly standIns: readonly StandIn[];
  /** How often the engine has given up. */
  stops = 0;

  constructor(
    readonly core: Core,
    readonly stored: Stored,
  ) {
    const { definition } = stored;
    this.units = unitsOfDefinition(definition, core.environment).filter(({ role }) => role !== "metadata");
    const shape = this.units[0]?.parameter?.shape.filter(({ kind }) => kind === "struct") ?? [];
    this.slots = slotsOf(shape.length > 0 ? shape : [{ kind: "struct" }]);
    const files = this.units.map(({ syntax }) => syntax);
    this.values = new Values(core.evaluator, sampleOwner.name, files);
    this.standIns = definition.kind === "trait" ? standInsFor(stored, sampleOwner) : [];
  }

  async run(input: Input): Promise<Trial> {
    const { plan, context, standIn, repeats } = input;
    const owner = ownerIn(context);
    const whole = mergedOver(sampleContext(this.stored, owner), context ?? {});
    let written = await this.values.write(this.slots[0], plan, whole, repeats);
    const workload = standIn && { uses: [standIn.use] as const, isStandIn: true };
    const setting = { owner, context, workload };
    try {
      for (let round = 0; ; round++) {
        const attempt = await attemptAlone(this.core.evaluator, this.stored, written.properties, setting);
        const properties =
          round < repairs ? await this.repaired(written, attempt, whole) : written.properties;
        if (isDeepStrictEqual(properties, written.properties)) return { ...attempt, input, written, owner };
        written = { ...written, properties };
      }
    } catch (error) {
      if (!(error instanceof EngineFailure)) throw error;
      this.stops++;
      return { findings: [], stopped: error.message, input, written, owner };
    }
  }

  /** Values are made up from the syntax, which does not show every constraint. */
  private async repaired(
    { properties, madeUp }: Written,
    { findings }: Attempt,
    context: JsonObject,
  ): Promise<JsonObject> {
    const isRefused = (path: JsonPath): boolean =>
      findings.some(({ code, property = [] }) => code === "invalid-property" && startsWith(property, path));
    for (const path of madeUp.filter(isRefused)) {
      const value = await replacementAlone(this.core.evaluator, this.stored, properties, path, context);
      const next = value === undefined ? undefined : withValueAt(properties, path, value);
      if (isObject(next)) properties = next;
    }
    return properties;
  }

  /** There are none where `parameter` itself refuses the input. */
  async faultsOf(trial: Trial): Promise<Fault[]> {
    if (trial.stopped) {
      const found = problem("error", "evaluation-stopped", this.stored.definition.location, trial.stopped);
      return [{ key: keyOf(found), problem: found }];
    }
    if (trial.findings.some(({ property, severity }) => property && severity === "error")) return [];
    if (trial.findings.some((finding) => isRefusedByParameter(this.units, finding))) return [];
    const faults: Fault[] = [];
    for (const finding of trial.findings) {
      const { severity, code, message, symptom, unset, places } = finding;
      const [location = this.stored.definition.location, ...others] = places;
      const related = others.slice(0, 3).map((each) => ({ location: each, message: "Also involved" }));
      const found = { ...problem(severity, code, location, message), symptom, related };
      if (await this.isToBlame(finding, found, trial))
        faults.push({ key: keyOf(found), problem: found, unset });
    }
    return faults;
  }

  private async isToBlame(finding: StageFinding, found: Problem, trial: Trial): Promise<boolean> {
    const { cause, code, message, symptom, absentKey, suspects = [] } = finding;
    if (code === "unguarded-optional") return true;
    if (cause === "workload")
      return code === "evaluation-error" && !isPatchHole(finding) && this.needsFurnishing(trial.input);
    if (cause !== "template") return false;
    const { properties, madeUp } = trial.written;
    const isText = (path: JsonPath): boolean => typeof valueAt(properties, ...path) === "string";
    // A function that parses its argument cannot be expected to take a word that was made up.
    if (code === "call-failed" || symptom === "failed-parse") return !madeUp.some(isText);
    if (symptom === "failed-call") {
      const isQuoted = (path: JsonPath): boolean =>
        message.includes(stringifyJson(valueAt(properties, ...path)));
      return !madeUp.some((path) => isText(path) && isQuoted(path));
    }
    // Nor can a made-up document have the fields that the template reads in it.
    const hasDocument = madeUp.some((path) => valueAt(properties, ...path) === "{}");
    const lacksValue = symptom === "only-type" || symptom === "only-bound" || symptom === "unset-required";
    if (hasDocument && lacksValue) return false;
    // Which keys a map among the properties has is up to the user.
    const isMap = (path: JsonPath): boolean =>
      this.slots.some(
        (slot) =>
          isDeepStrictEqual(slot.path, path) && takesUnlistedFields(slot.forms.map(({ variant }) => variant)),
      );
    if (suspects.some(isMap)) return false;
    // A table has no entry for a value that `parameter` itself offers.
    const isOffered = this.slots.some(({ forms }) =>
      forms.some(({ variant }) => variant.literal === absentKey),
    );
    return (
      (isOffered && symptom === "absent-key") ||
      symptom === "bad-operand" ||
      symptom === "false-assertion" ||
      !isOwedToGuess(this.units, found)
    );
  }

  /** A trait that takes a container's `env` for granted fails on real workloads too. What no stand-in has, they may. */
  private async needsFurnishing(input: Input): Promise<boolean> {
    const [bare, furnished] = this.standIns;
    return input.standIn === bare && (await this.run({ ...input, standIn: furnished })).result !== undefined;
  }
}

export function keyOf({ code, location }: Problem): string {
  return `${code} ${location.span.start}`;
}

function ownerIn(context: JsonObject | undefined): Owner {
  const { application, name } = sampleOwner;
  return {
    name: stringAt(context, "name") ?? name,
    application: {
      ...application,
      name: stringAt(context, "appName") ?? application.name,
      namespace: stringAt(context, "namespace") ?? application.namespace,
      labels: objectAt(context, "appLabels") ?? {},
      annotations: objectAt(context, "appAnnotations") ?? {},
    },
  };
}
