/** The inputs of a component, in an Application that is data and not a file. */
import { type Json, listAt, stringAt } from "../base/json";
import { type Input, inputsIn } from "../vela/application/deferred";

/** Its own, and those of the steps that apply it. `workflow` is the one that the spec refers to. */
export function inputsTo(component: string, spec: Json | undefined, workflow?: Json): Input[] {
  const steps = [...listAt(spec, "workflow", "steps"), ...listAt(workflow, "steps")];
  return inputsIn([
    ...listAt(spec, "components").filter((each) => stringAt(each, "name") === component),
    ...steps
      .flatMap((step) => [step, ...listAt(step, "subSteps")])
      .filter((step) => stringAt(step, "properties", "component") === component),
  ]);
}
