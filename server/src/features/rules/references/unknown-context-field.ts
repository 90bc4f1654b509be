import { contextFields, type Place } from "../../../vela/analysis/context-fields";
import { isExposed } from "../../../vela/analysis/guards";
import { pickedNode } from "../../../vela/analysis/references";
import type { Unit } from "../../../vela/analysis/unit";
import { cueExample } from "../example";
import type { Rule } from "../rule";
import { absentMembers } from "./member";

const placeNames: Readonly<Record<Place, string>> = {
  component: "a component's template",
  trait: "a trait's template",
  policy: "a policy",
  "application-policy": "a policy with Application scope",
  "workflow-step": "a workflow step",
  "component-status": "a component's status blocks",
  "trait-status": "a trait's status blocks",
  addon: "an addon",
};

/** Old templates still guard on these, which does no harm. */
const neverFilled = ["config", "outputSecretName"];

export const unknownContextField: Rule = {
  code: "unknown-context-field",
  severity: "warning",
  summary: "The code reads a field that `context` does not have here.",
  details:
    "What `context` holds depends on the kind of definition, on the block and on `kubevela.version`. Status " +
    "blocks have no `namespace` or `cluster`, and a trait's have no `output`. It is an error where a template " +
    "reads the field without a guard, and a hint for a guarded legacy name that nothing fills any more.",
  example: cueExample("component", 'output: {kind: "Note", app: context.appname}'),

  *check(unit) {
    for (const { node, name, trail, suggestion, fixes } of absentMembers(unit, "context")) {
      const [first, , inObject] = trail.steps;
      // The fields of the objects themselves are for the Kubernetes rules.
      if ((first === "output" && trail.steps.length > 1) || (first === "outputs" && inObject !== undefined))
        continue;
      if (first === "parameter" && trail.steps.length > 1) continue;

      const span = pickedNode(node);
      const fails = isExposed(unit, node, trail);
      if (trail.steps.length === 1 && neverFilled.includes(name) && !fails) {
        yield { span, severity: "hint", message: `Nothing fills context.${name} any more.` };
        continue;
      }
      const elsewhere = trail.steps.length === 1 ? whereItExists(unit, name) : undefined;
      const mayBeOwn = unit.place === "workflow-step" && trail.steps.length === 1;
      const advice = suggestion || (mayBeOwn ? " Only the spec.context of a WorkflowRun could add it." : "");
      const message = elsewhere ?? `${unit.textOf(node.target)} has no field ${name}.${advice}`;
      yield {
        span,
        message,
        fixes: elsewhere ? [] : fixes,
        ...(fails && !unit.isStatus && { severity: "error" }),
      };
    }
  },
};

function whereItExists({ place, environment }: Unit, name: string): string | undefined {
  const fields = contextFields.filter((field) => field.name === name);
  const since = fields.find(({ places }) => places.some((each) => each === place))?.since;
  if (since)
    return `context.${name} needs KubeVela ${since}, and this is checked for ${environment.version}.`;
  return fields.length > 0 && place ? `context.${name} does not exist in ${placeNames[place]}.` : undefined;
}
