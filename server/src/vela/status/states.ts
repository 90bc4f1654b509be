/** Tries a definition's status blocks on its rendered objects, in each state of their life. */
import { type JsonObject, stringAt } from "../../base/json";
import { type Outcome, type Problem, problem } from "../../base/problem";
import type { Evaluator } from "../../cue/engine/evaluator";
import type { Kinds } from "../../kubernetes/kinds";
import { hasKnownStates, inState, isCustom, type State, stateName, states } from "../../kubernetes/states";
import { withUnmodelled } from "../../kubernetes/unmodelled";
import { deployedRevision } from "../context";
import { isTerraform, type Stored } from "../definition/stored";
import type { RenderedAlone } from "../render/alone";
import type { RenderedObject } from "../render/component";
import { clusterLabel } from "../render/dispatch";
import { type Owner, revisionLabel, withLabels } from "../render/metadata";
import { sampleOwner } from "../render/sample-context";
import { isUnknowable, wantedBy } from "./certainty";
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

export async function statusInStates(
  evaluator: Evaluator,
  subject: Subject,
  kinds: Kinds,
): Promise<Outcome<StateReport>> {
  const { stored, properties } = subject;
  if (isTerraform(stored)) return { value: terraformStates, problems: [] };
  const resources = subject.objects.map(({ resource }) => resource);
  const notes = new Set(
    resources
      .filter((resource) => !hasKnownStates(resource, kinds))
      .map(
        (resource) =>
          `The status of ${resource.kind as string} is a guess${isCustom(resource, kinds) ? ": a phase and a Ready condition" : ""}.`,
      ),
  );
  const report: StateStatus[] = [];
  const certain = [];
  for (const state of states) {
    const { status, faults } = await statusOf(
      evaluator,
      stored,
      contextIn(state, subject, kinds),
      properties,
    );
    report.push({ state, ...status, errors: [...new Set(faults.map(({ message }) => message))] });
    const suspects = faults.filter((fault) => !isUnknowable(fault, state, resources, kinds));
    if (suspects.length === 0) continue;
    // A fault is certain only if it stays when the objects have all that a cluster might add.
    const wanted = wantedBy(stored);
    const fuller = contextWith(subject, (applied) => withUnmodelled(applied, state, kinds, wanted));
    const staying = new Set((await statusOf(evaluator, stored, fuller, properties)).faults.map(keyOf));
    certain.push({ state, faults: suspects.filter((fault) => staying.has(keyOf(fault))) });
    if (suspects.some((fault) => !staying.has(keyOf(fault)))) notes.add(partialNote);
  }
  return { value: { states: report, notes: [...notes] }, problems: warnings(certain) };
}

const partialNote = "A block fails here for lack of a field that a cluster may set.";

function keyOf({ location, message }: StatusFault): string {
  return `${location.span.start} ${message}`;
}

export function contextIn(state: State, subject: Subject, kinds: Kinds): JsonObject {
  return contextWith(subject, (applied) => inState(applied, state, kinds));
}

function contextWith(
  { owner, properties, objects }: Subject,
  onCluster: (applied: JsonObject) => JsonObject,
): JsonObject {
  const appRevision = deployedRevision(owner.application);
  const live = (resource: JsonObject): JsonObject => onCluster(asApplied(resource, appRevision));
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
      const key = keyOf(fault);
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
