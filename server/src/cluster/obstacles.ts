/** What would stop an apply halfway, and can be known before its first write. */
import { stringAt } from "../base/json";
import type { ApplyFailure } from "../protocol";
import type { Resource } from "../vela/model";
import { declaredRevision, revisionAnnotation } from "../vela/revision";
import { refuseIfDeleting } from "./actions/application";
import type { ClusterConnection } from "./connection";
import { hasRevisions } from "./definition-outcome";
import { ClusterError, isFailure } from "./failure";
import { applyFailureOf } from "./objections";
import { isRival } from "./ownership";
import { readIfPresent } from "./read";
import { type Contest, contestOver } from "./rehearsal";
import { nameOf, resourcePath } from "./resources";

/** It only reads. Refusals of content are left to the apply, since an earlier resource may answer them. */
export async function obstaclesTo(
  connection: ClusterConnection,
  manifests: readonly Resource[],
): Promise<ApplyFailure[]> {
  const obstacles: ApplyFailure[] = [];
  const seen = new Set<string>();
  for (const manifest of manifests) {
    const resource = nameOf(manifest, connection.target.namespace);
    const { apiVersion, kind, namespace, name } = resource;
    const identity = JSON.stringify([
      apiVersion.split("/").at(-2),
      kind,
      namespace,
      name,
      versionOf(manifest),
    ]);
    if (seen.has(identity))
      return [{ kind: "refused", message: `The file has ${kind} ${name} twice. Remove one.`, resource }];
    if (name) seen.add(identity);
    try {
      const path = await resourcePath(connection, resource).catch((error: unknown) => {
        // The file may bring the kind's CRD.
        if (!isFailure(error, "refused")) throw error;
      });
      const live = path && (await readIfPresent(connection, path));
      if (!live) continue;
      refuseIfDeleting(live);
      refuseIfRivalled(live, await contestOver(connection, path, live, manifest));
    } catch (error) {
      obstacles.push({ ...applyFailureOf(error), resource });
      if (!isFailure(error, "conflict")) break;
    }
  }
  return obstacles;
}

export function refuseIfRivalled(live: Resource, { conflicts, leftovers }: Contest): void {
  const ofRival = ({ manager }: { manager: string }): boolean => isRival(manager, live);
  const objections = [
    ...conflicts
      .filter(ofRival)
      .map(({ manager, field }) => `"${manager}" has set ${field} to another value.`),
    ...leftovers
      .filter(ofRival)
      .map(({ manager, path }) => `"${manager}" has set ${path.join(".")}, which this file omits.`),
  ];
  if (objections.length > 0) throw new ClusterError("conflict", objections.join("\n"));
}

/** One file may hold several versions of a definition, and each becomes a revision. */
export function versionOf(resource: Resource): string | undefined {
  if (!hasRevisions(resource)) return undefined;
  return declaredRevision(
    stringAt(resource, "spec", "version"),
    stringAt(resource, "metadata", "annotations", revisionAnnotation),
  );
}
