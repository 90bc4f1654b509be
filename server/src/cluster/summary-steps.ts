import { type Json, listAt, stringAt, valueAt } from "../base/json";
import type { Health, StepSummary } from "../protocol";
import { causeIn } from "./step-message";

/**
 * The workflow's steps. The status omits those not reached yet, and the spec those that are generated.
 * `run` is the status, provided that it describes this spec.
 */
export function summarizeSteps(spec: Json | undefined, run: Json | undefined): StepSummary[] {
  const ended = ["finished", "terminated"].some((flag) => valueAt(run, "workflow", flag) === true);
  return merge(listAt(spec, "workflow", "steps"), listAt(run, "workflow", "steps"), "step", ended);
}

export function flatten(steps: readonly StepSummary[]): StepSummary[] {
  return steps.flatMap((step) => [step, ...flatten(step.subSteps)]);
}

function merge(declared: Json[], reported: Json[], prefix: string, ended: boolean): StepSummary[] {
  // KubeVela numbers the steps that have no name.
  const names = declared.map((step, index) => stringAt(step, "name") || `${prefix}-${index}`);
  const reports = new Map(reported.map((report) => [stringAt(report, "name") ?? "", report]));
  return [...new Set([...names, ...reports.keys()])].map((name, index) => {
    const step = declared[names.indexOf(name)];
    const report = reports.get(name);
    // KubeVela 1.1 wraps the list in an object.
    const subReports = [...listAt(report, "subSteps"), ...listAt(report, "subSteps", "steps")];
    return {
      name,
      type: stringAt(step, "type") ?? stringAt(report, "type"),
      phase: stringAt(report, "phase"),
      health: healthOf(report, ended),
      message: messageOf(report),
      subSteps: merge(listAt(step, "subSteps"), subReports, `${prefix}-${index}`, ended),
    };
  });
}

/** Without a message of its author's, a suspend step names a field of its own template. */
function messageOf(report: Json | undefined): string | undefined {
  const message =
    causeIn(stringAt(report, "message") ?? "").replace(/^Suspended by field \S*$/, "") || undefined;
  // A step that has run out of time keeps its last message, if it had one.
  if (stringAt(report, "reason") !== "Timeout") return message;
  return message ? `Timed out: ${message}` : "Timed out";
}

/** A step that has failed but will be tried again is `unhealthy`. */
function healthOf(report: Json | undefined, ended: boolean): Health {
  const reason = stringAt(report, "reason") || "Execute";
  switch (stringAt(report, "phase")) {
    case "succeeded":
      return "healthy";
    case "running":
      return "progressing";
    case "suspending":
      return "suspended";
    case "stopped":
      return "terminated";
    case "failed":
      if (reason === "Terminate") return "terminated";
      return reason === "Execute" && !ended ? "unhealthy" : "failed";
    default:
      return "unknown";
  }
}
