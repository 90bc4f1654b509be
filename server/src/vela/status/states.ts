/** Tries a definition's status blocks on its rendered objects, in each state of their life. */
import { type JsonObject, stringAt } from "../../base/json";
import { type Outcome, type Problem, problem } from "../../base/problem";
import type { Evaluator } from "../../cue/engine/evaluator";
import { hasKnownStates, inState, type State, stateName, states } from "../../kubernetes/states";
import { deployedRevision } from "../context";
import { isTerraform, type Stored } from "../definition/stored";
import type { RenderedAlone } from "../render/alone";
import type { RenderedObject } from "../render/component";
import { clusterLabel } from "../render/dispatch";
import { type Owner, revisionLabel, withLabels } from "../render/metadata";
import { sampleOwner } from "../render/sample-context";
import type { Status } from "./evaluate";
import { type StatusFault, statusOf } from "./status";

export interface StateStatus extends Status {
  readonly state: State;
  /** What the controller would only log. */
  readonly errors: readonly string[];
}

export interface StateReport {
  readonly states: readonly StateStatus[];
  readonly notes: readonly string[];
}

export interface Subject {
  readonly stored: Stored;
  readonly owner: Owner;
  readonly properties?: JsonObject;
  /** Its own objects: a trait sees neither the workload nor the outputs of others. */
  readonly objects: readonly RenderedObject[];
}

export function subjectAlone(stored: Stored, { properties, objects }: RenderedAlone): Subject {
  const ownStage = stored.definition.kind === "trait" ? 1 : 0;
  return {
    stored,
    owner: sampleOwner,
    properties,
    objects: objects.filter(({ stage }) => stage === ownStage),
  };
}

export async function statusInStates(evaluator: Evaluator, subject: Subject): Promise<Outcome<StateReport>> {
  if (isTerraform(subject.stored)) return { value: terraformStates, problems: [] };
  const results = [];
  for (const state of states) {
    results.push({
      state,
      ...(await statusOf(evaluator, subject.stored, contextIn(state, subject), subject.properties)),
    });
  }
  const guessed = [
    ...new Set(
      subject.objects
        .filter(({ resource }) => !hasKnownStates(resource))
        .map(({ resource }) => resource.kind as string),
    ),
  ];
  const notes = guessed.map((kind) => `The status of ${kind} is a guess: a phase and a Ready condition.`);
  // Where the status is a guess, only its absence at the start is certain.
  const certain = results.map(({ state, faults }) => ({
    state,
    faults: faults.filter((fault) => guessed.length === 0 || state === "created" || !fault.readsAbsentField),
  }));
  const report = results.map(({ state, status, faults }) => ({
    state,
    ...status,
    errors: faults.map(({ message }) => message),
  }));
  return { value: { states: report, notes }, problems: warnings(certain) };
}

export function contextIn(state: State, { owner, properties, objects }: Subject): JsonObject {
  const appRevision = deployedRevision(owner.application);
  const live = (resource: JsonObject): JsonObject => inState(asApplied(resource, appRevision), state);
  const workload = objects.find(({ key }) => key === undefined);
  const outputs = objects.flatMap(({ key, resource }) =>
    key === undefined ? [] : [[key, live(resource)] as const],
  );
  return {
    name: owner.name,
    appName: owner.application.name,
    appRevision,
    parameter: properties ?? null,
    ...(workload && { output: live(workload.resource) }),
    ...(outputs.length > 0 && { outputs: Object.fromEntries(outputs) }),
  };
}

/** With the labels that the controller adds, and a dry run does not. */
function asApplied(resource: JsonObject, appRevision: string): JsonObject {
  return withLabels(resource, {
    [clusterLabel]: stringAt(resource, "metadata", "labels", clusterLabel) ?? "",
    [revisionLabel]: appRevision,
    "app.oam.dev/app-revision-hash": "0123456789abcdef",
  });
}

/** One warning for each fault, naming the states that have it. */
function warnings(results: readonly { state: State; faults: readonly StatusFault[] }[]): Problem[] {
  const found = new Map<string, { fault: StatusFault; when: Set<State> }>();
  for (const { state, faults } of results) {
    for (const fault of faults) {
      const key = `${fault.location.span.start} ${fault.message}`;
      found.set(key, { fault, when: (found.get(key)?.when ?? new Set<State>()).add(state) });
    }
  }
  return [...found.values()].map(({ fault, when }) =>
    statusWarning(fault, when.size < states.length ? ` when ${[...when].map(stateName).join(" or ")}` : ""),
  );
}

export function statusWarning({ location, message, symptom, fallback }: StatusFault, when = ""): Problem {
  const text = `${message}${when}. KubeVela hides this error and reports ${fallback}.`;
  return { ...problem("warning", "status-error", location, text), symptom };
}

const terraformStates: StateReport = {
  states: states.map((state) => ({
    state,
    healthy: state === "ready",
    message: "",
    details: {},
    errors: [],
  })),
  notes: [
    "A Terraform component is healthy once its status.apply.state is Available. The message is Terraform's.",
  ],
};
