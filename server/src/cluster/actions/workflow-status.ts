/** What `vela workflow` makes of `status.workflow`. */
import { isObject, type Json, type JsonObject, listAt, stringAt } from "../../base/json";
import { ClusterError } from "../failure";

export function suspended(workflow: JsonObject, step?: string): JsonObject {
  return { suspend: true, steps: moved(workflow, "running", "suspending", step) };
}

export function resumed(workflow: JsonObject, step?: string): JsonObject {
  return { suspend: false, steps: moved(workflow, "suspending", "running", step) };
}

export function terminated(workflow: JsonObject): JsonObject {
  const steps = copyOfSteps(workflow);
  for (const step of steps.flatMap((each) => [each, ...subStepsOf(each)])) {
    const isStopped =
      step.phase === "failed"
        ? step.reason !== "FailedAfterRetries" && step.reason !== "Timeout"
        : step.phase === "running" || step.phase === "suspending";
    if (isStopped) Object.assign(step, { phase: "failed", reason: "Terminate" });
  }
  return { terminated: true, suspend: false, steps };
}

/** A group takes all its unfinished sub-steps along. */
function moved(workflow: JsonObject, from: string, to: string, name?: string): JsonObject[] {
  const steps = copyOfSteps(workflow);
  const all = steps.flatMap((step) => [step, ...subStepsOf(step)]);
  const chosen = all.filter((step) => step.phase === from && (name === undefined || step.name === name));
  if (name !== undefined && chosen.length === 0) {
    const phase = stringAt(
      all.find((step) => step.name === name),
      "phase",
    );
    const reason = phase
      ? `The step ${name} is not ${from}: its phase is ${phase}.`
      : `The workflow has not reached a step ${name}.`;
    throw new ClusterError("refused", reason);
  }
  for (const step of chosen)
    for (const each of [step, ...subStepsOf(step).filter((sub) => !isFinished(sub))]) each.phase = to;
  return steps;
}

/** A step that failed in executing is tried again. */
function isFinished({ phase, reason }: JsonObject): boolean {
  return phase === "failed"
    ? Boolean(reason) && reason !== "Execute"
    : phase === "succeeded" || phase === "skipped";
}

function copyOfSteps(workflow: Json): JsonObject[] {
  return structuredClone(listAt(workflow, "steps")).filter(isObject);
}

/** KubeVela 1.1 has them one level deeper. */
function subStepsOf(step: JsonObject): JsonObject[] {
  return [...listAt(step, "subSteps"), ...listAt(step, "subSteps", "steps")].filter(isObject);
}
