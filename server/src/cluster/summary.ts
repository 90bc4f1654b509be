/**
 * What an Application object says about its newest version. After an edit the controller keeps the previous
 * `services` and `workflow` for a while, even under a current `observedGeneration`, so each part of the
 * status must first prove whose it is.
 */
import { type Json, listAt, stringAt, valueAt } from "../base/json";
import type { ApplicationSummary, ComponentSummary, Health, StepSummary, WorkflowAction } from "../protocol";
import type { Resource } from "../vela/model";
import { namedByPlace, summarizeComponents } from "./summary-components";
import { flatten, summarizeSteps } from "./summary-steps";
import { freezeAnnotation, isFrozen, isPaused, pauseLabel, publishVersionPath } from "./switches";

/** The conditions that, when false, keep a version from being deployed. */
const stages = ["Parsed", "Revision", "Policy", "Render", "Workflow"];

type Verdict = Pick<ApplicationSummary, "health" | "phase" | "revision" | "message" | "warning">;

export function summarize(application: Resource): ApplicationSummary {
  const { metadata, spec } = application;
  const generation = Number(valueAt(metadata, "generation") ?? 0);
  const status = observedStatus(application);
  const deleting = stringAt(metadata, "deletionTimestamp") !== undefined;
  const run = runOf(application);

  const components = summarizeComponents(spec, run);
  const steps = deleting ? lastSteps(application) : summarizeSteps(spec, run);
  const verdict = deleting
    ? deletion(status)
    : (refusal(status) ??
      (run ? outcome(run, namedByPlace(components), steps) : waiting(application, status)));
  return {
    uid: stringAt(metadata, "uid") ?? "",
    name: stringAt(metadata, "name") ?? "",
    namespace: stringAt(metadata, "namespace") ?? "",
    generation,
    ...verdict,
    actions: deleting ? [] : actionsOf(run),
    components,
    steps,
    places: [],
    resources: [],
    oldRevisions: [],
  };
}

/** The status, provided that it describes a run of the newest version. */
export function runOf(application: Resource): Json | undefined {
  const status = observedStatus(application);
  return !valueAt(application, "metadata", "deletionTimestamp") && runsNewestVersion(application, status)
    ? status
    : undefined;
}

/** What ran before the deletion. No other step will start, so the spec's are left out. */
function lastSteps({ status }: Resource): StepSummary[] {
  return summarizeSteps(undefined, status);
}

function observedStatus({ metadata, status }: Resource): Json | undefined {
  return Number(valueAt(status, "observedGeneration") ?? 0) >= Number(valueAt(metadata, "generation") ?? 0)
    ? status
    : undefined;
}

function actionsOf(run: Json | undefined): WorkflowAction[] {
  const flag = (name: string): boolean => valueAt(run, "workflow", name) === true;
  if (run === undefined) return [];
  if (flag("finished") || flag("terminated")) return ["restart"];
  return [flag("suspend") ? "resume" : "suspend", "terminate", "restart"];
}

function runsNewestVersion(application: Resource, status: Json | undefined): boolean {
  const wanted = stringAt(application, ...publishVersionPath) || stringAt(status, "latestRevision", "name");
  const running = stringAt(status, "workflow", "appRevision");
  if (!wanted || !running || isPreparing(status)) return false;
  // Older controllers append a hash of the spec, and a Helm component one of its values.
  return running === wanted || running.startsWith(`${wanted}:`) || running.startsWith(`${wanted}-vf-`);
}

function isPreparing(status: Json | undefined): boolean {
  return ["starting", "rendering", "generatingPolicy"].includes(stringAt(status, "status") ?? "");
}

function deletion(status: Json | undefined): Verdict {
  const message = stringAt(status, "status") === "deleting" ? complaint(status, "Ready") : undefined;
  return { health: "deleting", phase: "deleting", message };
}

/** The controller has looked at this version and cannot start it. */
function refusal(status: Json | undefined): Verdict | undefined {
  const phase = stringAt(status, "status");
  // A false `Ready` or `Synced` outlasts its cause, but nothing else tells of an error before parsing.
  const types = phase === "starting" ? [...stages, "Ready", "Synced"] : stages;
  const message = types.map((type) => complaint(status, type)).find((each) => each !== undefined);
  return message === undefined ? undefined : { health: "failed", phase, message };
}

function waiting(application: Resource, status: Json | undefined): Verdict {
  if (isPaused(application)) return { health: "suspended", message: `Paused by the label ${pauseLabel}` };
  if (isFrozen(application))
    return { health: "suspended", message: `Frozen by the annotation ${freezeAnnotation}` };
  const phase = isPreparing(status) ? stringAt(status, "status") : undefined;
  return { health: "progressing", phase, message: `Waiting for the ${status ? "workflow" : "controller"}` };
}

function outcome(run: Json, components: ComponentSummary[], steps: StepSummary[]): Verdict {
  const all = flatten(steps);
  const step = (...healths: Health[]): StepSummary | undefined =>
    all.find((each) => healths.includes(each.health) && each.subSteps.length === 0);
  const lagging = components.find((each) => each.health === "unhealthy" || each.health === "progressing");
  const phase = stringAt(run, "status");
  const flag = (name: string): boolean => valueAt(run, "workflow", name) === true;
  const verdict = (health: Health, message?: string, warning = trouble(run)): Verdict => {
    message ??= stringAt(run, "workflow", "message") || undefined;
    return { health, phase, revision: stringAt(run, "latestRevision", "name"), message, warning };
  };

  // The flags come before the phase, which follows them only on the controller's next pass.
  if (phase === "workflowFailed" || (flag("terminated") && step("failed") && !step("terminated"))) {
    return verdict("failed", quote(step("failed")));
  }
  if (flag("terminated")) return verdict("terminated");
  if (flag("suspend")) {
    const at = step("suspended");
    return verdict("suspended", at && `Suspended at ${at.name}`);
  }
  if (phase === "workflowSuspending") return verdict("progressing", "Resuming");
  if (phase !== "running" && phase !== "unhealthy") {
    const retried = quote(step("unhealthy"));
    const awaited = lagging ?? step("progressing");
    return verdict(
      "progressing",
      awaited && !awaited.message ? `Waiting for ${awaited.name}` : quote(awaited),
      retried && `Retrying step ${retried}`,
    );
  }
  const unhealthy = components.find((each) => each.health === "unhealthy");
  if (unhealthy || phase === "unhealthy") return verdict("unhealthy", quote(unhealthy));
  // The phase stays `running`, although a trait's objects were never applied.
  const late = trouble(run);
  if (late?.includes("PostDispatch traits")) return { ...verdict("unhealthy", late), warning: undefined };
  // After a rollback the phase is `running` whatever the health, and no component is reported.
  if (components.length > 0 && components.every((each) => each.health === "unknown")) {
    return verdict("unknown", "The controller reports no component's health");
  }
  return verdict("healthy");
}

/** An error that leaves the phase alone, most often in garbage collection. */
function trouble(run: Json): string | undefined {
  const message = complaint(run, "Ready");
  // An ordinary clean-up waits for resources to go, and may find its tracker gone already.
  if (message === undefined || /^Waiting for |resourcetracker.* not found$/is.test(message)) return undefined;
  if (!/garbage collection|resourcetracker/i.test(message)) return message;
  const cause = message.replace(/^error encountered during garbage collection: /, "");
  return `Old resources could not be removed: ${cause}`;
}

/** The message of a condition that is false. */
function complaint(status: Json | undefined, type: string): string | undefined {
  const condition = listAt(status, "conditions").find((each) => stringAt(each, "type") === type);
  if (stringAt(condition, "status") !== "False") return undefined;
  return stringAt(condition, "message") ?? `The condition ${type} is false`;
}

export function quote(part: { name: string; message?: string } | undefined): string | undefined {
  return part && (part.message ? `${part.name}: ${part.message}` : part.name);
}
