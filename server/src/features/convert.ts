import type { Outcome } from "../base/problem";
import { definitionResource, withStored } from "../vela/definition/stored";
import { toCueForm } from "../vela/definition/to-cue";
import type { Definition } from "../vela/model";
import { writeYaml } from "../yaml/write";
import type { Core } from "./core";
import type { Answer } from "./text";

/** A definition in its other form. The data is the resource for a CUE file, and the CUE text for a resource. */
export async function convert({ evaluator }: Core, definition: Definition): Promise<Outcome<Answer>> {
  if (definition.form.language === "cue") {
    const { value, problems } = await definitionResource(evaluator, definition);
    return { value: value && { data: value, text: writeYaml(value, { sortKeys: true }) }, problems };
  }
  const { value, problems } = await withStored(evaluator, definition, (stored) =>
    toCueForm(evaluator, stored),
  );
  return { value: value === undefined ? undefined : { data: value, text: value }, problems };
}
