/** Checks properties against `parameter` alone, for where the template cannot be rendered. */
import type { Cue } from "../../cue/engine/engine";
import type { Context } from "../context";
import { evaluateTemplate, type Failure, Stop, type TemplateInput } from "./template";
import { sortHoles } from "./unknowns";

export async function checkParameters(
  cue: Cue,
  input: { template: TemplateInput; context: Context },
): Promise<readonly Failure[]> {
  try {
    const { missing } = await sortHoles(
      cue,
      await evaluateTemplate(cue, input.template, input.context, "other"),
    );
    return [{ type: "incomplete", errors: [], missing }];
  } catch (error) {
    if (!(error instanceof Stop)) throw error;
    return error.failures;
  }
}
