/** The controller ignores a new spec under an old `publishVersion`, and its status does not say so. */
import { listAt, stringAt, valueAt } from "../base/json";
import { freshVersion } from "../features/publish-version";
import type { SwallowedEdit } from "../protocol";
import type { Resource } from "../vela/model";
import type { ClusterConnection } from "./connection";
import { isSameSpec } from "../vela/application/stored-spec";
import { isFailure } from "./failure";
import { rehearse } from "./rehearsal";
import { isApplication, nameOf, resourcePath } from "./resources";
import { listRevisions, readIfPresent } from "./revisions";
import { publishVersionPath } from "./summary";

export async function swallowedEdit(
  connection: ClusterConnection,
  manifest: Resource,
): Promise<SwallowedEdit | undefined> {
  const resource = nameOf(manifest, connection.target.namespace);
  const version = stringAt(manifest, ...publishVersionPath);
  if (!version || !isApplication(resource)) return undefined;
  const path = await resourcePath(connection, resource);
  const live = await readIfPresent(connection, path);
  if (live === undefined) return undefined;

  const revisions = await listRevisions(connection, resource).catch((error: unknown) => {
    if (isFailure(error, "forbidden")) return undefined;
    throw error;
  });
  const current = revisions?.find((each) => each.current);
  // The stored spec may itself be an edit that was swallowed, so the revision knows better what runs.
  const running =
    current?.publishVersion === version
      ? valueAt(current.resource, "spec", "application", "spec")
      : stringAt(live, ...publishVersionPath) === version &&
          !neverStarted(live, version, revisions !== undefined)
        ? live.spec
        : undefined;
  if (running === undefined || isSameSpec(running, manifest.spec)) return undefined;
  // A webhook may add to the spec. Why a rehearsal fails is for the apply to tell.
  const rehearsal = await rehearse(connection, path, live, manifest).catch(() => undefined);
  if (rehearsal && isSameSpec(running, rehearsal.after.spec)) return undefined;

  const used = (revisions ?? []).flatMap(({ publishVersion }) => publishVersion ?? []);
  return {
    resource,
    message: `KubeVela does not deploy this edit while app.oam.dev/publishVersion is still "${version}".`,
    freshVersion: freshVersion(version, used),
  };
}

/** A version that failed to parse has no revision, and its mended spec is deployed under the same name. */
function neverStarted({ status }: Resource, version: string, knowsRevisions: boolean): boolean {
  const isUnparsed = listAt(status, "conditions").some(
    (each) => stringAt(each, "type") === "Parsed" && stringAt(each, "status") === "False",
  );
  return isUnparsed && (knowsRevisions || stringAt(status, "workflow", "appRevision") !== version);
}
