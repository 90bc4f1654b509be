import { isDeepStrictEqual } from "node:util";
import { type JsonObject, objectAt, stringAt, valueAt } from "../base/json";
import type { AppliedResource, ApplyResult, ResourceName } from "../protocol";
import type { Resource } from "../vela/model";
import { type ApiResponse, type ClusterConnection, fieldManager } from "./connection";
import { ClusterError, type Conflict, conflictsIn, failureOf, isFailure } from "./failure";
import { adoptedFields, leftovers } from "./ownership";
import { isApplication, nameOf, resourcePath } from "./resources";
import { publishVersionPath } from "./summary";

/** Applies in order. It stops at the first failure, since a later resource may need an earlier one. */
export async function applyAll(
  connection: ClusterConnection,
  manifests: readonly Resource[],
  takeOver: readonly ResourceName[] = [],
): Promise<ApplyResult> {
  const applied: AppliedResource[] = [];
  for (const manifest of manifests) {
    const resource = nameOf(manifest, connection.target.namespace);
    const mayTakeOver = takeOver.some((each) => isDeepStrictEqual(each, resource));
    try {
      applied.push(await apply(connection, manifest, resource, mayTakeOver));
    } catch (error) {
      return { applied, failure: { ...failureOf(error), resource } };
    }
  }
  return { applied };
}

async function apply(
  connection: ClusterConnection,
  manifest: Resource,
  resource: ResourceName,
  mayTakeOver: boolean,
): Promise<AppliedResource> {
  const path = await resourcePath(connection, resource);
  const write = (options?: Record<string, string>): Promise<ApiResponse> =>
    connection.send({
      path,
      query: { fieldManager, fieldValidation: "Strict", ...options },
      patch: { type: "apply-patch+yaml", body: manifest },
    });

  const before = await read(connection, path);
  const omitted = before && isApplication(resource) ? leftovers(before, manifest) : [];
  let response: ApiResponse | undefined;
  let conflicts: Conflict[] = [];
  try {
    // With leftovers there is a question to ask anyway; a dry run lets it name every field at once.
    if (omitted.length === 0) response = await write();
    else await write({ dryRun: "All" });
  } catch (error) {
    if (isFailure(error, "conflict")) conflicts = conflictsIn(error.status);
    // Half of a leftover can fail validation, which taking it over cures.
    else if (omitted.length === 0 || !isFailure(error, "refused")) throw error;
  }
  if (response === undefined) {
    if (!mayTakeOver) throw conflictError(conflicts, omitted);
    await adopt(connection, path, [...conflicts, ...omitted]);
    response = await write({ force: "true" });
  }

  const after = response.body;
  const same = before !== undefined && isDeepStrictEqual(contentOf(before), contentOf(after));
  return {
    resource,
    change: response.code === 201 ? "created" : same ? "unchanged" : "changed",
    uid: stringAt(after, "metadata", "uid") ?? "",
    generation: Number(valueAt(after, "metadata", "generation") ?? 0),
    warnings: [
      ...response.warnings,
      ...(before && isApplication(resource) ? ignoredEdit(before, after) : []),
    ],
  };
}

async function read(connection: ClusterConnection, path: string): Promise<Resource | undefined> {
  try {
    return (await connection.send({ path })).body;
  } catch (error) {
    if (isFailure(error, "notFound") || isFailure(error, "noNamespace")) return undefined;
    throw error;
  }
}

/** Makes the rivals' fields ours, so that the next apply removes those that the file omits. */
async function adopt(connection: ClusterConnection, path: string, conflicts: Conflict[]): Promise<void> {
  const rivals = conflicts.map((conflict) => conflict.manager);
  for (let attemptsLeft = 4; ; attemptsLeft--) {
    const live = await read(connection, path);
    if (live === undefined) return;
    const resourceVersion = stringAt(live, "metadata", "resourceVersion") ?? "";
    const body = { metadata: { resourceVersion, managedFields: adoptedFields(live, rivals) } };
    try {
      await connection.send({ path, patch: { type: "merge-patch+json", body } });
      return;
    } catch (error) {
      // The controller may have written a status since we read.
      const overtaken = isFailure(error, "refused") && stringAt(error.status, "reason") === "Conflict";
      if (!overtaken || attemptsLeft === 0) throw error;
    }
  }
}

function conflictError(conflicts: readonly Conflict[], omitted: readonly Conflict[]): ClusterError {
  const sentences = [
    ...conflicts.map(({ manager, field }) => `"${manager}" has set ${field} to another value.`),
    ...omitted.map(({ manager, field }) => `"${manager}" has set ${field}, which this file omits.`),
  ];
  return new ClusterError("conflict", sentences.join("\n"));
}

/** What an author writes. The rest changes without an apply, or with one that changes nothing. */
function contentOf(object: Resource): JsonObject {
  const { labels = {}, annotations = {} } = objectAt(object, "metadata") ?? {};
  return { ...object, metadata: { labels, annotations }, status: null };
}

/** The controller ignores a new spec under an old `publishVersion`, and its status does not say so. */
function ignoredEdit(before: Resource, after: Resource): string[] {
  const version = stringAt(after, ...publishVersionPath);
  const pinned = version !== undefined && version === stringAt(before, ...publishVersionPath);
  if (!pinned || isDeepStrictEqual(before.spec, after.spec)) return [];
  return [`The edit is stored but not deployed, because app.oam.dev/publishVersion is still "${version}".`];
}
