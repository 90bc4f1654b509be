/** Finds out what an apply would do, without writing. */
import type { Resource } from "../vela/model";
import { type ApiResponse, type ClusterConnection, fieldManager } from "./connection";
import { isSame } from "./content";
import { type Conflict, conflictsIn, isFailure } from "./failure";
import { foreseen, isVelaKind, type Omission, omissions, replacingPatch } from "./ownership";

export interface Rehearsal {
  /** The object, if every other manager is overruled. */
  readonly after: Resource;
  readonly conflicts: readonly Conflict[];
  readonly leftovers: readonly Omission[];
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
