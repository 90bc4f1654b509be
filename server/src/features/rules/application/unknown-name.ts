import { stringAt } from "../../../base/json";
import { patchesOf } from "../../../vela/application/sites";
import type { Entry } from "../../../vela/application/spec";
import { itemsAt } from "../../../vela/read/yaml-form";
import { nodeAt } from "../../../yaml/navigate";
import { withNote } from "./examples";
import { type ApplicationRule, type Remark, suggesting } from "./rule";
import type { Subject } from "./subject";
import {
  dependenciesOf,
  gives,
  inputsOf,
  type Name,
  namesOf,
  namesOfStep,
  outputsOf,
  writtenSteps,
} from "./wiring";

export const unknownName: ApplicationRule = {
  code: "unknown-name",
  severity: "error",
  summary: "`dependsOn`, `inputs`, `component` or a `selector` names something that does not exist.",
  details:
    "KubeVela accepts the Application, and its workflow then fails or waits for ever. In the `selector` of an " +
    "`override` it is a warning: the component that was meant is not deployed.",
  example: withNote(
    "components:\n  - {name: database, type: example}\n  - {name: web, type: example, dependsOn: [databse]}",
  ),

  *check(subject) {
    if (subject.isPartial) return;
    const steps = writtenSteps(subject);
    const stepNames = steps.flatMap(namesOfStep);
    yield* absent(
      subject,
      steps.flatMap(dependenciesOf),
      stepNames,
      (name) => `There is no step named ${name}, so this one waits for ever.`,
    );
    // The components of a Workflow are those of whichever Application names it.
    if (subject.kind !== "Application") return;

    const components = subject.components.map(({ name }) => name);
    const noComponent = (name: string): string => `There is no component named ${name}.`;
    const applied = steps
      .filter(({ type }) => type === "apply-component")
      .map(({ nodes }) => nodeAt(nodes[0], "properties", "component"));
    yield* absent(subject, namesOf(applied), components, noComponent);

    const all = [...components, ...addedBy(subject.policies)];
    yield* absent(subject, subject.components.flatMap(dependenciesOf), all, noComponent);
    const selected = subject.policies
      .filter(({ type }) => type === "override")
      .flatMap(({ nodes }) => itemsAt(nodes[0], "properties", "selector"));
    for (const remark of absent(subject, namesOf(selected), all, noComponent))
      yield { ...remark, severity: "warning" };

    if (subject.workflow?.problems.length === 0)
      yield* absentOutputs(subject, [...subject.components, ...steps]);
  },
};

function addedBy(policies: readonly Entry[]): string[] {
  const patches = policies.flatMap(({ nodes }) => patchesOf(nodes[0]));
  return patches
    .filter(({ value }) => stringAt(value, "type"))
    .flatMap(({ value }) => stringAt(value, "name") ?? []);
}

function absentOutputs(subject: Subject, entries: readonly Entry[]): Remark[] {
  const waiting = entries
    .flatMap(inputsOf)
    .filter(
      (input) => !/^(context|parameter)\b/.test(input.text) && !entries.some((entry) => gives(entry, input)),
    );
  const outputs = entries.flatMap(outputsOf).map(({ text }) => text);
  return absent(
    subject,
    waiting,
    outputs,
    (name) => `No step or component has an output named ${name}, so this one waits for ever.`,
  );
}

function absent(
  subject: Subject,
  names: readonly Name[],
  known: readonly string[],
  say: (name: string) => string,
): Remark[] {
  return names
    .filter(({ text }) => !known.includes(text))
    .map(({ text, location }) => suggesting(subject, { location, message: say(text) }, text, known));
}
