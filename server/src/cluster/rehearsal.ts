/** Finds out what an apply would do, without writing. */
import type { Resource } from "../vela/model";
import { type ApiResponse, type ClusterConnection, fieldManager } from "./connection";
import { isSame } from "./content";
import { ClusterError, type Conflict, conflictsIn, isFailure } from "./failure";
import { foreseen, isVelaKind, type Omission, omissions, replacingPatch } from "./ownership";

/** Where other managers stand in the way. */
export interface Contest {
  readonly conflicts: readonly Conflict[];
  readonly leftovers: readonly Omission[];
}

export interface Rehearsal extends Contest {
  /** The object, if every other manager is overruled. */
  readonly after: Resource;
}

/** It throws the refusal that the apply would meet. */
export async function rehearse(
  connection: ClusterConnection,
  path: string,
  live: Resource,
  manifest: Resource,
): Promise<Rehearsal> {
  if (isVelaKind(live) && isSame(live, foreseen(live, manifest)))
    return { after: live, conflicts: [], leftovers: [] };

  const leftovers = omissions(live, manifest).filter(({ isLeftover }) => isLeftover);
  let response: ApiResponse | undefined;
  let conflicts: Conflict[] = [];
  try {
    response = await serverSideApply(connection, path, manifest, { dryRun: true });
  } catch (error) {
    if (isFailure(error, "conflict")) conflicts = conflictsIn(error.status);
    // A leftover can be the very thing that is refused.
    else if (leftovers.length === 0 || !isFailure(error, "refused")) throw error;
  }
  if (leftovers.length > 0) {
    response = await connection.send({
      path,
      query: { fieldManager, fieldValidation: "Strict", dryRun: "All" },
      patch: { type: "merge-patch+json", body: replacingPatch(live, manifest) },
    });
  }
  response ??= await serverSideApply(connection, path, manifest, { dryRun: true, force: true });
  return { after: response.body, conflicts, leftovers };
}

/** The object with what the server and its webhooks would add, or a guess if they refuse it. */
export function afterApplying(
  connection: ClusterConnection,
  path: string,
  live: Resource,
  manifest: Resource,
): Promise<Resource> {
  return rehearse(connection, path, live, manifest).then(
    ({ after }) => after,
    () => foreseen(live, manifest),
  );
}

/** Unlike `rehearse`, it answers even if the content is refused, as it is while a definition is still to come. */
export async function contestOver(
  connection: ClusterConnection,
  path: string,
  live: Resource,
  manifest: Resource,
): Promise<Contest> {
  try {
    const rehearsal = await rehearse(connection, path, live, manifest);
    return isSame(live, rehearsal.after) ? { conflicts: [], leftovers: [] } : rehearsal;
  } catch (error) {
    // A webhook chooses its own status code, so any answer can be a refusal.
    if (!(error instanceof ClusterError) || error.status === undefined) throw error;
  }
  // The server finds conflicts before it asks a webhook.
  const conflicts = await serverSideApply(connection, path, manifest, { dryRun: true }).then(
    () => [],
    (error: unknown) => (isFailure(error, "conflict") ? conflictsIn(error.status) : []),
  );
  return { conflicts, leftovers: omissions(live, manifest).filter(({ isLeftover }) => isLeftover) };
}

export function serverSideApply(
  connection: ClusterConnection,
  path: string,
  manifest: Resource,
  { dryRun, force }: { dryRun?: boolean; force?: boolean } = {},
): Promise<ApiResponse> {
  return connection.send({
    path,
    query: {
      fieldManager,
      fieldValidation: "Strict",
      ...(dryRun && { dryRun: "All" }),
      ...(force && { force: "true" }),
    },
    patch: { type: "apply-patch+yaml", body: manifest },
  });
}
