import { type Wait, waitsOfComponents } from "../../../vela/application/waits";
import { outputsOf, reads } from "../../../vela/application/wiring";
import { withNote } from "./examples";
import { wiredComponents } from "./ignored-wiring";
import type { ApplicationRule } from "./rule";

export const dependencyCycle: ApplicationRule = {
  code: "dependency-cycle",
  severity: "error",
  summary: "Components or steps wait for each other.",
  details:
    "The workflow never ends. `dependsOn` and `inputs` both wait, a group waits for its sub-steps, and in the " +
    "mode `StepByStep`, which is the default for written steps, each step waits for the one before it.",
  example: withNote(
    "components:\n  - {name: a, type: example, dependsOn: [b]}\n  - {name: b, type: example, dependsOn: [a]}",
  ),

  *check(subject) {
    // A cycle of components is one of the steps that apply them too.
    const reported = new Set<string>();
    const ofComponents = waitsOfComponents(wiredComponents(subject));
    const ofSteps = subject.waits.all.flatMap(({ step }) => (step ? outputsOf(step) : []));
    // Among themselves, components do not see that a step may give the same output.
    const mayEnd = ({ reason, name }: Wait): boolean =>
      reason === "input" && ofSteps.some(({ text }) => reads(name?.text ?? "", text));
    for (const waits of [ofComponents, subject.waits]) {
      for (const wait of waits.resolved) {
        const cycle = (!reported.has(placeOf(wait)) && wait.name && waits.cycleFrom(wait)) || [];
        if (waits === ofComponents && cycle.some(mayEnd)) continue;
        const written = cycle.filter(({ name }) => name);
        const [first, ...others] = written.flatMap(({ name }) => name ?? []);
        if (first === undefined || written.some((each) => reported.has(placeOf(each)))) continue;
        for (const each of written) reported.add(placeOf(each));
        const chain = cycle.map(({ reason, awaited }) => `${verbs[reason]} ${awaited.name}`).join(", which ");
        yield {
          location: first.location,
          message: `This cycle never ends: ${wait.task.name} ${chain}.`,
          related: others.map(({ location }) => ({ location, message: "Part of the cycle" })),
        };
      }
    }
  },
};

const verbs = {
  order: "runs after",
  member: "contains",
  dependsOn: "depends on",
  input: "takes an input from",
};

function placeOf({ name }: Wait): string {
  return `${name?.location.uri} ${name?.location.span.start}`;
}
