/** Evaluates a template that renders no objects: a workflow step, or a policy that transforms the Application. */
import type { Json } from "../../base/json";
import type { Cue } from "../../cue/engine/engine";
import type { Context } from "../context";
import type { Call } from "../packages/calls";
import { evaluateTemplate, type Failure, lookup, Stop, type TemplateInput } from "./template";
import { stopOnStepMistakes, withPlaceholders } from "./unknowns";

export interface StepResult {
  readonly calls: readonly Call[];
  readonly output?: Json;
  readonly failures: readonly Failure[];
}

export async function runStep(
  cue: Cue,
  input: { template: TemplateInput; context: Context },
): Promise<StepResult> {
  try {
    const template = await evaluateTemplate(cue, input.template, input.context, "other");
    const { errors } = await cue("validate", { value: template.value, concrete: true });
    await stopOnStepMistakes(cue, template, errors);
    const output = await lookup(cue, template.value, ["output"]);
    return {
      calls: template.calls,
      output: output && (await withPlaceholders(cue, output)).json,
      failures: [],
    };
  } catch (error) {
    if (!(error instanceof Stop)) throw error;
    return { calls: [], failures: error.failures };
  }
}
