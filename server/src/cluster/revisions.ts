/** The ApplicationRevisions that the controller has kept. */
import { isObject, listAt, stringAt, valueAt } from "../base/json";
import type { ApplicationName } from "../protocol";
import type { Resource } from "../vela/model";
import { decompressed } from "./compression";
import type { ClusterConnection } from "./connection";
import { collectionPath, objectPath } from "./paths";
import { readIfPresent } from "./read";
import { nameOf, velaApiVersion } from "./resources";
import { publishVersionPath } from "./switches";

export interface Revision {
  readonly name: string;
  /** The N of `NAME-vN`. */
  readonly number: number;
  /** An RFC 3339 time. */
  readonly created: string;
  /** Its workflow has succeeded. */
  readonly succeeded: boolean;
  readonly publishVersion?: string;
  /** The Application names it as its latest, which after a return to an earlier spec is not the newest. */
  readonly current: boolean;
  /** Decompressed. */
  readonly resource: Resource;
}

/** The newest comes first. */
export async function listRevisions(
  connection: ClusterConnection,
  { namespace, name }: ApplicationName,
): Promise<Revision[]> {
  const [{ body }, application] = await Promise.all([
    connection.send({
      path: collectionPath(velaApiVersion, "applicationrevisions", namespace),
      query: { labelSelector: `app.oam.dev/name=${name}` },
    }),
    readIfPresent(connection, objectPath(velaApiVersion, "applications", namespace, name)),
  ]);
  const latest = stringAt(application, "status", "latestRevision", "name");
  return listAt(body, "items")
    .filter(isObject)
    .map((item) => revisionOf(decompressed(item), latest))
    .sort((a, b) => b.number - a.number);
}

/** The one that the Application names as its latest. */
export async function currentRevision(
  connection: ClusterConnection,
  application: Resource,
): Promise<Revision | undefined> {
  const name = stringAt(application, "status", "latestRevision", "name");
  if (name === undefined) return undefined;
  const { namespace } = nameOf(application, "");
  const resource = await readIfPresent(
    connection,
    objectPath(velaApiVersion, "applicationrevisions", namespace, name),
  );
  return resource && revisionOf(decompressed(resource), name);
}

export function versionsOf(revisions: readonly Revision[]): string[] {
  return revisions.flatMap(({ publishVersion }) => publishVersion ?? []);
}

function revisionOf(resource: Resource, latest: string | undefined): Revision {
  const name = stringAt(resource, "metadata", "name") ?? "";
  return {
    name,
    number: Number(/-v(\d+)$/.exec(name)?.[1] ?? 0),
    created: stringAt(resource, "metadata", "creationTimestamp") ?? "",
    succeeded: valueAt(resource, "status", "succeeded") === true,
    publishVersion:
      stringAt(resource, ...publishVersionPath) ||
      stringAt(resource, "spec", "application", ...publishVersionPath) ||
      undefined,
    current: name === latest,
    resource,
  };
}
