/** Reading and writing the very Application that the user saw. */
import { setTimeout as sleep } from "node:timers/promises";
import { type JsonObject, stringAt, valueAt } from "../../base/json";
import type { ActionReport, ApplicationIdentity, ApplicationName, LiveName } from "../../protocol";
import { hubCluster } from "../../vela/application/placements";
import type { Resource } from "../../vela/model";
import type { ClusterConnection } from "../connection";
import { ClusterError, isFailure } from "../failure";
import { objectPath } from "../paths";
import { velaApiVersion } from "../resources";

export function applicationPath({ namespace, name }: ApplicationName): string {
  return objectPath(velaApiVersion, "applications", namespace, name);
}

export function liveNameOf({ namespace, name }: ApplicationName): LiveName {
  return { cluster: hubCluster, apiVersion: velaApiVersion, kind: "Application", namespace, name };
}

export async function readApplication(
  connection: ClusterConnection,
  identity: ApplicationIdentity,
): Promise<Resource> {
  const { body } = await connection.send({ path: applicationPath(identity) });
  if (stringAt(body, "metadata", "uid") !== identity.uid) throw replaced(identity);
  return body;
}

export function refuseIfDeleting(application: Resource): void {
  if (valueAt(application, "metadata", "deletionTimestamp") !== undefined)
    throw new ClusterError("refused", `${stringAt(application, "metadata", "name")} is being deleted.`);
}

/** As a write's `metadata`, it has the API server refuse unless the object is still as it was read. */
export function preconditionsOf({ metadata }: Resource): JsonObject {
  return {
    uid: stringAt(metadata, "uid") ?? "",
    resourceVersion: stringAt(metadata, "resourceVersion") ?? "",
  };
}

/** `attempt` reads, decides and writes. A controller may write in between, several times a second. */
export async function retryingOnConflict<T>(attempt: () => Promise<T>): Promise<T> {
  for (let failures = 0; ; failures++) {
    try {
      return await attempt();
    } catch (error) {
      if (!isOvertaken(error) || failures === 8) throw error;
      await sleep(Math.random() * 10 * 2 ** failures);
    }
  }
}

export async function deleteApplication(
  connection: ClusterConnection,
  identity: ApplicationIdentity,
): Promise<ActionReport> {
  const { name, uid } = identity;
  const options = { apiVersion: "v1", kind: "DeleteOptions", preconditions: { uid } };
  try {
    const { body } = await connection.send({
      path: applicationPath(identity),
      write: { method: "DELETE", body: options },
    });
    const isHeld = valueAt(body, "metadata", "deletionTimestamp") !== undefined;
    return { message: isHeld ? `Deleting ${name} and its resources.` : `Deleted ${name}.`, warnings: [] };
  } catch (error) {
    throw isOvertaken(error) ? replaced(identity) : error;
  }
}

function isOvertaken(error: unknown): boolean {
  return isFailure(error, "refused") && stringAt(error.status, "reason") === "Conflict";
}

function replaced({ name }: ApplicationName): ClusterError {
  return new ClusterError("notFound", `${name} was deleted, and another Application has its name now.`);
}
