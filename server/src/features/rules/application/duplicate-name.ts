import type { Entry } from "../../../vela/application/spec";
import { type Name, namesOf, outputsOf } from "../../../vela/application/wiring";
import { nodeAt } from "../../../yaml/navigate";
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
    "two outputs of one name must agree, and of two rendered objects of one kind and name either may win.",
  example: withNote("components:\n  - {name: a, type: example}\n  - {name: a, type: example}"),

  *check(subject) {
    const { components, policies } = subject;
    const steps = writtenSteps(subject);
    yield* repeats(ownNames(components), "component");
    yield* repeats(ownNames(steps), "step");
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
