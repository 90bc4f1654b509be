import { stringAt } from "../../../base/json";
import type { Entry } from "../../../vela/application/spec";
import { type Name, namesOf, outputsOf } from "../../../vela/application/wiring";
import type { Step } from "../../../vela/application/workflow";
import { locateKey, nodeAt } from "../../../yaml/navigate";
import { withNote } from "./examples";
import type { ApplicationRule, Remark } from "./rule";
import { writtenSteps } from "./subject";

export const duplicateName: ApplicationRule = {
  code: "duplicate-name",
  severity: "error",
  summary: "Two components, steps, policies or outputs have one name.",
  details:
    "KubeVela refuses this for components, for steps with their sub-steps, and for the keys of `outputs` in " +
    "one component with its traits. The rest are warnings: a step finds only the last of two policies, " +
    "two outputs of one name must agree, and of two rendered objects of one kind and name either may win. " +
    "A step without a name is named by its place, from `step-0`.",
  example: withNote("components:\n  - {name: a, type: example}\n  - {name: a, type: example}"),

  *check(subject) {
    const { components, policies } = subject;
    const steps = writtenSteps(subject);
    yield* repeats(ownNames(components), "component");
    yield* repeats(ownNames(steps), "step");
    // The webhook names only the Application's own steps, and Helm may shift their places.
    if (subject.kind === "Application" && subject.workflow?.origin === "explicit" && !subject.isTemplated)
      yield* takenByUnnamed(steps);
    for (const remark of repeats(ownNames(policies), "policy", " A step that names it gets only the last."))
      yield { ...remark, severity: "warning" };
    // Steps under a condition may well be alternatives.
    const producers = [...components, ...steps.filter(({ nodes }) => nodeAt(nodes[0], "if") === undefined)];
    for (const remark of repeats(producers.flatMap(outputsOf), "output", " Their values must be equal."))
      yield { ...remark, severity: "warning" };
  },
};

function ownNames(entries: readonly Entry[]): Name[] {
  return namesOf(entries.map(({ nodes }) => nodeAt(nodes[0], "name")));
}

function* takenByUnnamed(steps: readonly Step[]): Generator<Remark> {
  const unnamed = steps.filter(({ nodes }) => !stringAt(nodes[0].value, "name"));
  for (const { text, location } of ownNames(steps)) {
    const step = unnamed.find(({ name }) => name === text);
    if (step)
      yield {
        location,
        message: `Duplicate name: KubeVela gives the name ${text} to a step that has none.`,
        related: [{ location: locateKey(step.nodes[0], []), message: "The step without a name" }],
      };
  }
}

function* repeats(names: readonly Name[], noun: string, consequence = ""): Generator<Remark> {
  const seen = new Map<string, Name>();
  for (const name of names) {
    const first = seen.get(name.text);
    if (first === undefined) seen.set(name.text, name);
    else
      yield {
        location: name.location,
        message: `Duplicate name: an earlier ${noun} is named ${name.text} too.${consequence}`,
        related: [{ location: first.location, message: `The first ${noun} of that name` }],
      };
  }
}
