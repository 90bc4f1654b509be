import { isDeepStrictEqual } from "node:util";
import { stringAt, valueAt } from "../base/json";
import type { AppliedResource, ApplyResult, ResourceName } from "../protocol";
import type { Resource } from "../vela/model";
import { preconditionsOf, refuseIfDeleting, retryingOnConflict } from "./actions/application";
import type { ApiResponse, ClusterConnection } from "./connection";
import { isSame } from "./content";
import { awaitDefinition, hasRevisions } from "./definition-outcome";
import { nextStepsAfter, type Written } from "./next-steps";
import { applyFailureOf } from "./objections";
import { obstaclesTo, refuseIfRivalled } from "./obstacles";
import { lagOf } from "./outdated";
import { adoptedFields, managersToAdopt, rollbackManager } from "./ownership";
import { swallowedEdit } from "./publish-version";
import { readIfPresent } from "./read";
import { rehearse, serverSideApply } from "./rehearsal";
import { isApplication, nameOf, resourcePath } from "./resources";
import { publishVersionPath } from "./switches";

export interface ApplyOptions {
  /** The resources that may be taken over from other managers. */
  readonly takeOver?: readonly ResourceName[];
  /** Whether to store an edit that an unchanged `publishVersion` keeps from being deployed. */
  readonly storeOnly?: boolean;
  /** Definitions that belong with the manifests, and that the cluster has already. An Application may still lack them. */
  readonly inPlace?: readonly Resource[];
  /** Counts `inPlace` only under a `publishVersion`. With `autoUpdate`, this very apply may bring the pass that takes them. */
  readonly isInPlaceOnlyIfHeld?: boolean;
  /** How long the controller may take over definitions. Without it, their outcome is not asked for. */
  readonly patienceMs?: number;
}

/**
 * Applies in order, and writes nothing if there is a conflict. Otherwise it stops at the first failure, since
 * a later resource may need an earlier one.
 */
export async function applyAll(
  connection: ClusterConnection,
  manifests: readonly Resource[],
  { takeOver = [], storeOnly, inPlace = [], isInPlaceOnlyIfHeld, patienceMs }: ApplyOptions = {},
): Promise<ApplyResult> {
  const written: Written[] = [];
  const settle = async (): Promise<AppliedResource[]> => {
    const open = written.filter(({ result, after }) => hasRevisions(after) && !result.definition);
    if (patienceMs !== undefined)
      await Promise.all(
        open.map(async ({ result, before }) => {
          result.definition = await awaitDefinition(connection, result.resource, before, patienceMs);
        }),
      );
    return written.map(({ result }) => result);
  };

  const mayTakeOver = (name?: ResourceName): boolean =>
    takeOver.some((each) => isDeepStrictEqual(each, name));
  const warnings = new Map<Resource, string>();
  let resource: ResourceName | undefined;
  try {
    for (const manifest of manifests) {
      resource = nameOf(manifest, connection.target.namespace);
      const message = (await swallowedEdit(connection, manifest))?.message;
      if (message && !storeOnly) return { applied: [], failure: { kind: "swallowed", message, resource } };
      if (message) warnings.set(manifest, message);
    }
    const failure = (await obstaclesTo(connection, manifests)).find(
      (each) => each.kind !== "conflict" || !mayTakeOver(each.resource),
    );
    if (failure) return { applied: [], failure };

    for (const manifest of manifests) {
      resource = nameOf(manifest, connection.target.namespace);
      // An Application can name a revision that the controller has yet to make.
      if (isApplication(resource)) await settle();
      const done = await apply(connection, manifest, resource, mayTakeOver(resource));
      const warning = warnings.get(manifest);
      if (warning) done.result.warnings.push(warning);
      written.push(done);
      // A swallowed edit waits for a new version anyway, and its warning says so.
      if (!isApplication(resource) || warning) continue;
      const companions = written
        .filter(({ result }) => result.definition?.state !== "failed")
        .map(({ after }) => after);
      const earlier = isInPlaceOnlyIfHeld && !stringAt(done.after, ...publishVersionPath) ? [] : inPlace;
      const lag = await lagOf(connection, done.after, [...earlier, ...companions]);
      if (lag) done.result.outdated = lag.outdated;
    }
  } catch (error) {
    return { applied: await settle(), failure: { ...applyFailureOf(error), resource } };
  }
  const applied = await settle();
  const nextSteps = await nextStepsAfter(connection, written, isInPlaceOnlyIfHeld ? [] : inPlace);
  return nextSteps.length > 0 ? { applied, nextSteps } : { applied };
}

async function apply(
  connection: ClusterConnection,
  manifest: Resource,
  resource: ResourceName,
  mayTakeOver: boolean,
): Promise<Written> {
  const path = await resourcePath(connection, resource);
  const before = await readIfPresent(connection, path);
  const done = ({ code, body: after, warnings }: ApiResponse): Written => ({
    before,
    after,
    result: {
      resource,
      change: code === 201 ? "created" : before && isSame(before, after) ? "unchanged" : "changed",
      uid: stringAt(after, "metadata", "uid") ?? "",
      generation: Number(valueAt(after, "metadata", "generation") ?? 0),
      warnings,
    },
  });
  if (before === undefined) return done(await serverSideApply(connection, path, manifest));

  refuseIfDeleting(before);
  const rehearsal = await rehearse(connection, path, before, manifest);
  if (isSame(before, rehearsal.after)) return done({ code: 200, body: before, warnings: [] });

  if (!mayTakeOver) refuseIfRivalled(before, rehearsal);
  const overruled = [...rehearsal.conflicts, ...rehearsal.leftovers].map(({ manager }) => manager);
  await adopt(connection, path, before, overruled);
  const written = done(
    await serverSideApply(connection, path, manifest, { force: rehearsal.conflicts.length > 0 }),
  );
  if (overruled.includes(rollbackManager))
    written.result.warnings.push(`${resource.name} had been rolled back, and this apply undoes that.`);
  return written;
}

/** Makes others' fields ours, so that the next apply removes those that the file omits. */
async function adopt(
  connection: ClusterConnection,
  path: string,
  seen: Resource,
  overruled: readonly string[],
): Promise<void> {
  const managers = managersToAdopt(seen, overruled);
  if (managers.length === 0) return;
  await retryingOnConflict(async () => {
    const live = await readIfPresent(connection, path);
    if (live === undefined) return;
    const body = { metadata: { ...preconditionsOf(live), managedFields: adoptedFields(live, managers) } };
    await connection.send({ path, patch: { type: "merge-patch+json", body } });
  });
}
