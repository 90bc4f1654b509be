/** Suspends, resumes, terminates and restarts a workflow. The controller takes its orders from the status. */
import { isDeepStrictEqual } from "node:util";
import { type JsonObject, objectAt } from "../../base/json";
import {
  type ActionReport,
  type ApplicationIdentity,
  type Pause,
  pauseOf,
  type WorkflowAction,
} from "../../protocol";
import type { ClusterConnection } from "../connection";
import { ClusterError } from "../failure";
import { summarize } from "../summary";
import {
  applicationPath,
  preconditionsOf,
  readApplication,
  refuseIfDeleting,
  retryingOnConflict,
} from "./application";
import { operateRollouts } from "./rollouts";
import { resumed, suspended, terminated } from "./workflow-status";

const operations: Record<
  WorkflowAction,
  { done: string; change: (workflow: JsonObject, step?: string) => JsonObject | null }
> = {
  suspend: { done: "Suspended", change: suspended },
  resume: { done: "Resumed", change: resumed },
  terminate: { done: "Terminated", change: terminated },
  restart: { done: "Restarted", change: () => null },
};

export async function operateWorkflow(
  connection: ClusterConnection,
  identity: ApplicationIdentity,
  action: WorkflowAction,
  step?: string,
  shown?: Pause,
): Promise<ActionReport> {
  if (!Object.hasOwn(operations, action))
    throw new ClusterError("refused", `The action must be one of ${Object.keys(operations).join(", ")}.`);
  const pauses = action === "suspend" || action === "resume";
  if (step !== undefined && !pauses)
    throw new ClusterError("refused", `Only a whole workflow can ${action}.`);
  const { done, change } = operations[action];
  const refusal = (reason: string): ClusterError =>
    new ClusterError("refused", `Cannot ${action} the workflow of ${identity.name}: ${reason}.`);

  // Only once, or a retry would let a canary pass a second pause.
  let rollouts: Awaited<ReturnType<typeof operateRollouts>> | undefined;
  return retryingOnConflict(async () => {
    const application = await readApplication(connection, identity);
    refuseIfDeleting(application);
    const workflow = objectAt(application, "status", "workflow");
    if (workflow === undefined) throw refusal("it has not started");
    if (action !== "restart" && workflow.terminated === true)
      throw refusal("it is terminated, and can only be restarted");
    const news = action === "resume" && shown && changeSince(shown, pauseOf(summarize(application)));
    if (news) throw refusal(`${news}. Look at it again first`);

    if (pauses && step === undefined) rollouts ??= await operateRollouts(connection, application, action);
    const { changed = [], warnings = [] } = rollouts ?? {};
    const objects = changed.map((name) => `the Rollout ${name}`);
    const obstacle = obstacleTo(action, workflow);
    if (obstacle === undefined) {
      const body = { metadata: preconditionsOf(application), status: { workflow: change(workflow, step) } };
      await connection.send({
        path: `${applicationPath(identity)}/status`,
        patch: { type: "merge-patch+json", body },
      });
      objects.unshift(`the ${step === undefined ? "workflow" : `step ${step}`} of ${identity.name}`);
    } else if (objects.length === 0 && warnings.length === 0) throw refusal(obstacle);
    return {
      message: objects.length > 0 ? `${done} ${objects.join(" and ")}.` : "Nothing was changed.",
      warnings,
    };
  });
}

function changeSince(shown: Pause, { revision, steps }: Pause): string | undefined {
  if (revision !== shown.revision)
    return `it has gone on to ${revision ?? "a new version"} since it was shown`;
  if (isDeepStrictEqual(steps, shown.steps)) return undefined;
  return `it has moved on since it was shown${steps.length > 0 ? `, and now waits at ${steps.join(", ")}` : ""}`;
}

function obstacleTo(action: WorkflowAction, { suspend, finished }: JsonObject): string | undefined {
  if (action === "resume") return suspend === true ? undefined : "it is not suspended";
  return action !== "restart" && finished === true ? "it has finished" : undefined;
}
