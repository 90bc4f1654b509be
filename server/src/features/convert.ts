import type { Outcome } from "../base/problem";
import { withCueComments } from "../vela/definition/comments";
import { withStored } from "../vela/definition/stored";
import { toCueForm } from "../vela/definition/to-cue";
import type { Definition } from "../vela/model";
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
      return { value: value === undefined ? undefined : { data: value, text: value }, problems };
    }
    if (!sound) return { problems: [] };
    const text = withCueComments(writeYaml(stored.resource, { sortKeys: true }), stored, form);
    return { value: { data: stored.resource, text }, problems: [] };
  });
}
