/** A component and its traits, inside the engine: everything up to KubeVela's added metadata. */
import { type JsonPath, parseJson, stringifyJson } from "../../base/json";
import type { Cue, CueError, Value } from "../../cue/engine/engine";
import { isConflict } from "../../cue/engine/messages";
import { type Context, contextOf, goJson } from "../context";
import { mayReadContext } from "../reads";
import type { Call } from "../packages/calls";
import {
  evaluateTemplate,
  type Evaluation,
  evaluationOf,
  type Failure,
  lookup,
  Stop,
  type Template,
  type TemplateInput,
} from "./template";
import { awaitsCluster, checkArguments, isPremature, stopUnlessAwaited, withPlaceholders } from "./unknowns";

export interface PipelineInput {
  readonly name: string;
  readonly type: string;
  readonly context: Context;
  /** A Terraform component has none. */
  readonly component?: TemplateInput;
  readonly traits: readonly TemplateInput[];
}

/** Stage 0 is the component, and stage N its Nth trait. */
export interface PipelineResult {
  /** After each stage that succeeded. */
  readonly stages: readonly Stage[];
  /** Those of the stage `stoppedAt`. */
  readonly failures: readonly Failure[];
  readonly stoppedAt?: number;
}

export interface Stage {
  /** The workload, if there is one, then the outputs. */
  readonly objects: readonly StageObject[];
  readonly calls: readonly Call[];
  readonly evaluation?: Evaluation;
}

export interface StageObject {
  /** The stage that made it. */
  readonly stage: number;
  /** Its key in `outputs`. The workload has none. */
  readonly key?: string;
  /** As CUE wrote it, where `1.0` and `1` still differ. */
  readonly json: string;
  /** Where it has placeholders. */
  readonly unknown: readonly JsonPath[];
}

export async function runPipeline(cue: Cue, input: PipelineInput): Promise<PipelineResult> {
  const pipeline = new Pipeline(cue, input);
  try {
    await pipeline.run();
    return { stages: pipeline.stages, failures: [] };
  } catch (error) {
    if (!(error instanceof Stop)) throw error;
    return { stages: pipeline.stages, failures: error.failures, stoppedAt: pipeline.stages.length };
  }
}

/** An object between stages. It stays a CUE value, because a patch may still override its defaults. */
interface Draft extends StageObject {
  readonly value: Value;
}

class Pipeline {
  readonly stages: Stage[] = [];
  private drafts: Draft[] = [];
  /** The component's whole template as JSON, which KubeVela puts in each trait's context. */
  private componentJson?: string;

  constructor(
    private readonly cue: Cue,
    private readonly input: PipelineInput,
  ) {}

  async run(): Promise<void> {
    const { component, traits } = this.input;
    this.finishStage(component && (await this.runComponent(component)));
    for (const trait of traits) this.finishStage(await this.tryTrait(trait));
  }

  /** A trait that fails for want of a deferred property is left out, and the objects say that they are not final. */
  private async tryTrait(input: TemplateInput): Promise<Template | undefined> {
    const { drafts } = this;
    try {
      return await this.runTrait(input);
    } catch (error) {
      const { component, traits } = this.input;
      const before = [...(component ? [component] : []), ...traits.slice(0, this.stages.length - 1)];
      if (!(error instanceof Stop && error.failures.every((each) => isPremature(each, input, before))))
        throw error;
      this.drafts = drafts.map((draft) => ({ ...draft, unknown: [...draft.unknown, []] }));
      return undefined;
    }
  }

  private finishStage(template: Template | undefined): void {
    const objects = this.drafts.map(({ stage, key, json, unknown }) => ({ stage, key, json, unknown }));
    const evaluation = template && evaluationOf(template);
    this.stages.push({ objects, evaluation, calls: template?.calls ?? [] });
  }

  private async runComponent(input: TemplateInput): Promise<Template> {
    const template = await evaluateTemplate(this.cue, input, this.input.context, "other");
    await checkArguments(this.cue, template);
    const [errs, output, outputs] = await this.partsOf(template, "errs", "output", "outputs");
    // An error may be about the very property that is yet to come.
    if (input.deferred.length === 0) await this.checkErrs(template, errs);
    if (output === undefined) {
      // An undecided condition at the top level hides the fields under it.
      const { errors } = await this.cue("validate", { value: template.value, concrete: true });
      const undecided = errors.filter((error) => error.path.length === 0);
      if (undecided.length === 0) throw new Stop({ type: "no-output" });
      await stopUnlessAwaited(this.cue, template, undecided);
    }
    const objects = [...(output ? [{ value: output }] : []), ...(await this.outputsOf(template, outputs))];
    await this.add(template, objects);

    if (this.input.traits.length > 0) {
      // So with any trait, even a required parameter that nothing reads must have a value.
      const { json, errors } = await this.cue("marshal", { value: template.value });
      if (json === undefined)
        await stopUnlessAwaited(this.cue, template, await this.incompleteIn(template.value, errors));
      this.componentJson = json;
    }
    return template;
  }

  private async runTrait(input: TemplateInput): Promise<Template> {
    const template = await evaluateTemplate(this.cue, input, this.traitContext(input), "trait");
    await checkArguments(this.cue, template);
    const [errs, written, patch, patchOutputs] = await this.partsOf(
      template,
      "errs",
      "outputs",
      "patch",
      "patchOutputs",
    );
    await this.checkErrs(template, errs);
    const outputs = await this.outputsOf(template, written);
    if (patch !== undefined && this.input.component === undefined) throw new Stop({ type: "no-workload" });

    // A trait's own outputs need not be concrete until it has patched them.
    const existing = this.drafts;
    this.drafts = [];
    for (const draft of existing) {
      const change = draft.key === undefined ? patch : await this.outputPatch(patchOutputs, draft.key);
      this.drafts.push(change === undefined ? draft : await this.patched(template, draft, change));
    }
    for (const output of outputs) {
      const change = await this.outputPatch(patchOutputs, output.key);
      const own = { ...output, stage: this.stages.length, json: "null", unknown: [] };
      if (change === undefined) await this.add(template, [output]);
      else this.drafts.push(await this.patched(template, own, change));
    }
    return template;
  }

  /** All at once, which saves waiting for the worker in between. */
  private partsOf({ value }: Template, ...labels: string[]): Promise<(Value | undefined)[]> {
    return Promise.all(labels.map((label) => lookup(this.cue, value, [label])));
  }

  /** Any element of `errs` stops KubeVela, even one that is no string. */
  private async checkErrs(template: Template, errs: Value | undefined): Promise<void> {
    const { json, paths } = errs ? await withPlaceholders(this.cue, errs) : { json: [], paths: [] };
    if (!Array.isArray(json) || json.length === 0) return;
    if (paths.length === json.length && (await awaitsCluster(this.cue, template))) return;
    throw new Stop({
      type: "errs",
      evaluation: evaluationOf(template),
      messages: json.map((each) => (typeof each === "string" ? each : stringifyJson(each))),
    });
  }

  private traitContext({ text }: TemplateInput): Context {
    const workload = this.drafts.find((draft) => draft.key === undefined);
    const outputs = this.drafts.flatMap(({ key, json }) =>
      key === undefined ? [] : [[key, parseJson(json)] as const],
    );
    const templateKey = `template-context-workload-${this.input.name}`;
    return {
      ...this.input.context,
      ...contextOf({ componentType: this.input.type }),
      ...(workload && { output: goJson(parseJson(workload.json)) }),
      ...(outputs.length > 0 && { outputs: goJson(Object.fromEntries(outputs)) }),
      ...(this.componentJson && mayReadContext(text, templateKey) && { [templateKey]: this.componentJson }),
    };
  }

  private async outputsOf(
    template: Template,
    outputs: Value | undefined,
  ): Promise<{ key: string; value: Value }[]> {
    if (outputs === undefined) return [];
    const { fields, errors } = await this.cue("fields", { value: outputs, lenient: true });
    if (errors.length > 0) await stopUnlessAwaited(this.cue, template, errors);
    return fields.map(({ name, value }) => ({ key: name, value }));
  }

  /** KubeVela reads the key as a path, so one with a dot is not found under its own name. */
  private async outputPatch(patchOutputs: Value | undefined, key: string): Promise<Value | undefined> {
    const path = key.split(".");
    const isPath =
      path.length === 1 ? !/^_|\[/.test(key) : path.every((step) => /^[a-zA-Z$][\w$]*$/.test(step));
    return patchOutputs && isPath ? lookup(this.cue, patchOutputs, path) : undefined;
  }

  /** Reports the holes of all the objects at once. */
  private async add(template: Template, objects: readonly { key?: string; value: Value }[]): Promise<void> {
    const failures: Failure[] = [];
    for (const { key, value } of objects) {
      try {
        this.drafts.push({ stage: this.stages.length, key, ...(await this.settle(template, value, value)) });
      } catch (error) {
        if (!(error instanceof Stop)) throw error;
        failures.push(...error.failures);
      }
    }
    if (failures.length > 0) throw new Stop(...failures);
  }

  private async patched(template: Template, draft: Draft, patch: Value): Promise<Draft> {
    const { key } = draft;
    const { value, errors } = await this.cue("patch", {
      base: draft.value,
      patch,
      allowJson: key === undefined,
    });
    if (value !== undefined) {
      const settled = await this.settle(template, value, patch);
      return { ...draft, ...settled, unknown: [...draft.unknown, ...settled.unknown] };
    }
    const holes = await this.incompleteIn(patch, []);
    if (holes.length === 0 || errors.some(({ message }) => isConflict(message))) {
      throw new Stop({ type: "patch", key, errors, evaluation: evaluationOf(template) });
    }
    await stopUnlessAwaited(this.cue, template, holes);
    return { ...draft, unknown: [...draft.unknown, []] };
  }

  /** Demands a concrete object. Positions do not survive a patch, so holes are sought in `origin`. */
  private async settle(
    template: Template,
    value: Value,
    origin: Value,
  ): Promise<Omit<Draft, "stage" | "key">> {
    const { json, errors } = await this.cue("marshal", { value });
    if (json !== undefined) return { value, json, unknown: [] };

    await stopUnlessAwaited(
      this.cue,
      template,
      await this.incompleteIn(origin, await this.incompleteIn(value, errors)),
    );
    const partial = await withPlaceholders(this.cue, value);
    const text = stringifyJson(partial.json);
    const standIn = await this.cue("compile", { name: "partial", text });
    return { value: standIn.value ?? value, json: text, unknown: partial.paths };
  }

  private async incompleteIn(value: Value, otherwise: readonly CueError[]): Promise<readonly CueError[]> {
    const { errors } = await this.cue("validate", { value, concrete: true });
    return errors.length > 0 ? errors : otherwise;
  }
}
