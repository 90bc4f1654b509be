import { type Outcome, type Problem, problem } from "../base/problem";
import type { Location } from "../base/span";
import type { Evaluator } from "../cue/engine/evaluator";
import { capturedByStoring } from "../vela/definition/captures";
import { withCueComments } from "../vela/definition/comments";
import { storeDefinition, withStored } from "../vela/definition/stored";
import { toCueForm } from "../vela/definition/to-cue";
import type { Definition } from "../vela/model";
import { readVelaFile } from "../vela/read";
import { writeYaml } from "../yaml/write";
import type { Core } from "./core";
import type { Answer } from "./text";

/**
 * A definition in its other form. The data is the resource for a CUE file, and the CUE text for a resource.
 * The text also has the comments that KubeVela would drop.
 */
export function convert({ evaluator, environment }: Core, definition: Definition): Promise<Outcome<Answer>> {
  const { form, location } = definition;
  return withStored<Answer>(evaluator, definition, async (stored, sound) => {
    if (form.language === "yaml") {
      const { value, problems } = await toCueForm(evaluator, stored, environment.file(location.uri)?.source);
      if (value === undefined) return { problems };
      const refusals = await refusalsOfCueForm(evaluator, value, location);
      return { value: { data: value, text: value }, problems: [...problems, ...refusals] };
    }
    if (!sound) return { problems: [] };
    const text = withCueComments(writeYaml(stored.resource, { sortKeys: true }), stored, form);
    return { value: { data: stored.resource, text }, problems: [] };
  });
}

/** A template that works in a resource may not survive the formatting of a CUE file. */
async function refusalsOfCueForm(evaluator: Evaluator, text: string, location: Location): Promise<Problem[]> {
  const [converted] = readVelaFile(location.uri, text, "cue").definitions;
  const { value, problems = [] } = converted ? await storeDefinition(evaluator, converted) : {};
  return [...problems, ...(value ? capturedByStoring(value) : [])]
    .filter(({ code }) => code === "unsupported-syntax")
    .map(({ severity, message }) => {
      const verdict = severity === "error" ? "does not work" : "renders differently";
      return problem("warning", "conversion-loss", location, `The CUE form ${verdict}. ${message}`);
    });
}
