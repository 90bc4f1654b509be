import { stringAt } from "../../../base/json";
import { withMeant } from "../../../vela/application/misspelling";
import { patchesOf } from "../../../vela/application/sites";
import type { Entry } from "../../../vela/application/spec";
import type { Unresolved } from "../../../vela/application/waits";
import {
  appliedBy,
  dependenciesOf,
  inputsOf,
  type Name,
  namesOf,
  namesOfStep,
  outputsOf,
  reads,
  readsOwnValue,
} from "../../../vela/application/wiring";
import { internalPolicies } from "../../../vela/built-in";
import { splitType } from "../../../vela/revision";
import { itemsAt, nodeAt } from "../../../yaml/navigate";
import type { YamlNode } from "../../../yaml/node";
import { withNote } from "./examples";
import { wiredComponents } from "./ignored-wiring";
import { type ApplicationRule, contains, type Remark } from "./rule";
import { type Subject, writtenSteps } from "./subject";

export const unknownName: ApplicationRule = {
  code: "unknown-name",
  severity: "error",
  summary:
    "`dependsOn`, `inputs`, `component`, `exceptions` or a `selector` names something that does not exist.",
  details:
    "KubeVela accepts the Application, and its workflow then fails or waits for ever. That is also so if what is " +
    "named exists out of reach: a step waits only for steps, and within a `deploy` step a component waits only for " +
    "those that the same step deploys. An `apply-component` step also answers to its component's name, unless it " +
    "is a sub-step. In a policy's `selector` or `componentNames` it is a warning: the component " +
    "that was meant is left out. So it is in the `exceptions` of `apply-remaining`, which then applies that component.",
  example: withNote(
    "components:\n  - {name: database, type: example}\n  - {name: web, type: example, dependsOn: [databse]}",
  ),

  *check(subject) {
    if (subject.isPartial) return;
    // The components of a Workflow are those of whichever Application names it.
    const remarks = subject.kind === "Application" ? [...absentAnywhere(subject)] : [];
    for (const unresolved of subject.waits.unresolved) {
      const isTold = remarks.some(({ location }) => contains(location, unresolved.name.location));
      const remark = isTold ? undefined : outOfReach(subject, unresolved);
      if (remark) remarks.push(remark);
    }
    yield* remarks;
  },
};

function* absentAnywhere(subject: Subject): Generator<Remark> {
  const steps = writtenSteps(subject);
  const components = subject.components.map(({ name }) => name);
  const noComponent = (name: string): string => `There is no component named ${name}.`;
  const applied = steps
    .filter(({ type }) => type === "apply-component")
    .map(({ nodes }) => nodeAt(nodes[0], "properties", "component"));
  yield* absent(namesOf(applied), components, noComponent);
  const excepted = steps
    .filter(({ type }) => splitType(type).name === "apply-remaining")
    .flatMap(({ nodes }) => itemsAt(nodes[0], "properties", "exceptions"));
  for (const remark of absent(namesOf(excepted), components, noComponent))
    yield { ...remark, severity: "warning" };

  // A Policy resource may add components too.
  const deployed = subject.waits.all.filter(({ step }) => !step).map(({ name }) => name);
  const wired = wiredComponents(subject);
  const all = [...components, ...addedBy(subject.policies), ...deployed];
  yield* absent(wired.flatMap(dependenciesOf), all, noComponent);
  for (const remark of absent(namesOf(subject.policies.flatMap(selectedBy)), all, noComponent))
    yield { ...remark, severity: "warning", causes: ({ location }) => contains(remark.location, location) };

  if (subject.workflow?.problems.length === 0)
    yield* absentOutputs([...subject.components, ...steps], [...wired, ...steps]);
}

function outOfReach(subject: Subject, { task, reason, name, within }: Unresolved): Remark | undefined {
  const { text, location } = name;
  const forEver = (fact: string): Remark => ({
    location,
    message: `${fact}, so ${task.name} waits for ever.`,
  });
  if (within)
    return forEver(
      reason === "dependsOn"
        ? `The step ${within.name} does not deploy ${text}`
        : `No component that the step ${within.name} deploys has an output named ${text}`,
    );
  if (reason === "input") {
    const giver = subject.components.find((each) =>
      outputsOf(each).some((output) => reads(text, output.text)),
    );
    return giver && forEver(`${text} comes from ${giver.name}, which no apply-component step applies`);
  }
  const applier = writtenSteps(subject).find((step) => appliedBy(step, subject.components)?.name === text);
  if (applier) {
    const remark = forEver(`The sub-step ${applier.name} applies ${text}, but answers only to its own name`);
    return { ...remark, message: `${remark.message} Name the sub-step ${text}.` };
  }
  if (subject.components.some((each) => each.name === text))
    return forEver(`No step is named ${text}, and no apply-component step applies it`);
  const message = `There is no step named ${text}, so this one waits for ever.`;
  return withMeant<Remark>({ location, message }, name.node, writtenSteps(subject).flatMap(namesOfStep));
}

/** The names of components in one of KubeVela's own policies. */
function selectedBy({ type, nodes: [node] }: Entry): readonly YamlNode[] {
  const within = (list: string, field: string): YamlNode[] =>
    itemsAt(node, "properties", list).flatMap((item) => itemsAt(item, "selector", field));
  if (type === "override" || type === "replication") return itemsAt(node, "properties", "selector");
  if (type === "env-binding") return within("envs", "components");
  return internalPolicies.has(type) ? within("rules", "componentNames") : [];
}

function addedBy(policies: readonly Entry[]): string[] {
  const patches = policies.flatMap(({ nodes }) => patchesOf(nodes[0]));
  return patches
    .filter(({ value }) => stringAt(value, "type"))
    .flatMap(({ value }) => stringAt(value, "name") ?? []);
}

function absentOutputs(givers: readonly Entry[], takers: readonly Entry[]): Remark[] {
  const outputs = givers.flatMap(outputsOf).map(({ text }) => text);
  const waiting = takers
    .flatMap(inputsOf)
    .filter(({ text }) => !readsOwnValue(text) && !outputs.some((output) => reads(text, output)));
  return absent(
    waiting,
    outputs,
    (name) => `No step or component has an output named ${name}, so this one waits for ever.`,
  );
}

function absent(names: readonly Name[], known: readonly string[], say: (name: string) => string): Remark[] {
  return names
    .filter(({ text }) => !known.includes(text))
    .map(({ text, location, node }) => withMeant<Remark>({ location, message: say(text) }, node, known));
}
