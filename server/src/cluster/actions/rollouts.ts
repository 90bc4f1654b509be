/** An OpenKruise Rollout is paused and continued with its Application's workflow. */
import { isObject, type JsonObject, listAt, stringAt, valueAt } from "../../base/json";
import { messageOf } from "../../base/problem";
import type { LiveName } from "../../protocol";
import type { Resource } from "../../vela/model";
import { decompressed } from "../compression";
import type { ClusterConnection } from "../connection";
import { isFailure } from "../failure";
import { collectionPath, objectPath } from "../paths";
import { velaApiVersion } from "../resources";
import { roleOf, trackedBy, trackedOf } from "../trackers";
import { preconditionsOf, retryingOnConflict } from "./application";

const kruiseApiVersion = "rollouts.kruise.io/v1alpha1";

/** One that fails is a warning: what a failed clean-up has left on a dead cluster must block nothing. */
export async function operateRollouts(
  connection: ClusterConnection,
  application: Resource,
  action: "suspend" | "resume",
): Promise<{ changed: string[]; warnings: string[] }> {
  const changed: string[] = [];
  const warnings: string[] = [];
  const roles = ["current", "root", ...(action === "suspend" ? ["history"] : [])];
  const operations = (await rolloutsOf(connection, application, roles)).map(async (rollout) => {
    try {
      if (await retryingOnConflict(() => operate(connection, rollout, action))) changed.push(rollout.name);
    } catch (error) {
      if (!isFailure(error, "notFound"))
        warnings.push(
          `Could not ${action} the Rollout ${rollout.name} on ${rollout.cluster}. ${messageOf(error)}`,
        );
    }
  });
  await Promise.all(operations);
  return { changed, warnings };
}

async function rolloutsOf(
  connection: ClusterConnection,
  application: Resource,
  roles: string[],
): Promise<LiveName[]> {
  const labelSelector = ["name", "namespace"]
    .map((field) => `app.oam.dev/${field}=${stringAt(application, "metadata", field)}`)
    .join(",");
  // Trackers may be forbidden, and then the status has to do.
  const tracked = await connection
    .send({ path: collectionPath(velaApiVersion, "resourcetrackers"), query: { labelSelector } })
    .then(({ body }) =>
      listAt(body, "items")
        .filter(isObject)
        .filter((tracker) => roles.includes(roleOf(tracker, application) ?? ""))
        .flatMap((tracker) => trackedBy(decompressed(tracker))),
    )
    .catch(() => []);
  const rollouts = [...tracked, ...listAt(application.status, "appliedResources").map(trackedOf)].filter(
    ({ apiVersion, kind }) => apiVersion === kruiseApiVersion && kind === "Rollout",
  );
  return [
    ...new Map(rollouts.map((each) => [`${each.cluster}/${each.namespace}/${each.name}`, each])).values(),
  ];
}

async function operate(
  connection: ClusterConnection,
  { cluster, namespace, name }: LiveName,
  action: "suspend" | "resume",
): Promise<boolean> {
  const path = objectPath(kruiseApiVersion, "rollouts", namespace, name);
  const found = (await connection.send({ path, cluster })).body;
  let rollout = found;
  async function patch(subresource: string, change: JsonObject): Promise<void> {
    const body = { metadata: preconditionsOf(rollout), ...change };
    const request = { path: path + subresource, cluster, patch: { type: "merge-patch+json", body } } as const;
    rollout = (await connection.send(request)).body;
  }

  if (stringAt(rollout, "metadata", "annotations", "controller.core.oam.dev/skip-resume") === "true")
    return false;
  const isPaused = valueAt(rollout, "spec", "strategy", "paused") === true;
  if (action === "suspend") {
    if (!isPaused && stringAt(rollout, "status", "phase") === "Progressing")
      await patch("", { spec: { strategy: { paused: true } } });
  } else {
    if (isPaused) await patch("", { spec: { strategy: { paused: false } } });
    if (stringAt(rollout, "status", "canaryStatus", "currentStepState") === "StepPaused")
      await patch("/status", { status: { canaryStatus: { currentStepState: "StepReady" } } });
  }
  return rollout !== found;
}
