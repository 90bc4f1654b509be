/**
 * The controller ignores a new spec under the running `publishVersion`, and its status does not say so. Under
 * an earlier one, a version comes to mean two specs.
 */
import { listAt, stringAt, valueAt } from "../base/json";
import { freshVersion } from "../features/publish-version";
import type { ResourceName, SwallowedEdit } from "../protocol";
import type { Resource } from "../vela/model";
import type { ClusterConnection } from "./connection";
import { isSameSpec } from "../vela/application/stored-spec";
import { unlessForbidden } from "./failure";
import { objectPath } from "./paths";
import { readIfPresent } from "./read";
import { rehearse } from "./rehearsal";
import { isApplication, nameOf, resourcePath, velaApiVersion } from "./resources";
import { listRevisions, versionsOf } from "./revisions";
import { publishVersionPath } from "./switches";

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

  const revisions = await unlessForbidden(listRevisions(connection, resource));
  const used = versionsOf(revisions ?? []);
  if (await clashesWithTracker(connection, resource, version)) {
    const message = `KubeVela cannot deploy app.oam.dev/publishVersion "${version}": the ResourceTracker of an earlier version has that name.`;
    const newest = `v${Number(valueAt(live, "metadata", "generation"))}`;
    return { resource, freshVersion: freshVersion(newest, used), message, isReused: true, isUnusable: true };
  }
  const current = revisions?.find((each) => each.current);
  // The stored spec may itself be an edit that was swallowed, so the revision knows better what runs.
  const running =
    current?.publishVersion === version
      ? valueAt(current.resource, "spec", "application", "spec")
      : stringAt(live, ...publishVersionPath) === version &&
          !neverStarted(live, version, revisions !== undefined)
        ? live.spec
        : undefined;
  const namesakes = (revisions ?? []).filter(({ publishVersion }) => publishVersion === version);
  const specs =
    running === undefined
      ? namesakes.map((each) => valueAt(each.resource, "spec", "application", "spec"))
      : [running];
  const isKnown = ({ spec }: Resource): boolean => specs.some((each) => isSameSpec(each, spec));
  if (specs.length === 0 || isKnown(manifest)) return undefined;
  // A webhook may add to the spec. Why a rehearsal fails is for the apply to tell.
  const rehearsal = await rehearse(connection, path, live, manifest).catch(() => undefined);
  if (rehearsal && isKnown(rehearsal.after)) return undefined;

  const offer = { resource, freshVersion: freshVersion(version, used) };
  if (running === undefined) {
    const message = `The revision ${namesakes[0]?.name} already has app.oam.dev/publishVersion "${version}", for another spec.`;
    return { ...offer, message, isReused: true };
  }
  const message = `KubeVela does not deploy this edit while app.oam.dev/publishVersion is still "${version}".`;
  return { ...offer, message };
}

/** Without a `publishVersion`, a ResourceTracker is named after the generation, such as `v1`, in the same place. */
async function clashesWithTracker(
  connection: ClusterConnection,
  { name, namespace }: ResourceName,
  version: string,
): Promise<boolean> {
  if (!/^v\d+$/.test(version)) return false;
  const path = objectPath(velaApiVersion, "resourcetrackers", undefined, `${name}-${version}-${namespace}`);
  const tracker = await unlessForbidden(readIfPresent(connection, path));
  return tracker !== undefined && !stringAt(tracker, ...publishVersionPath);
}

/** A version that failed to parse has no revision, and its mended spec is deployed under the same name. */
function neverStarted({ status }: Resource, version: string, knowsRevisions: boolean): boolean {
  const isUnparsed = listAt(status, "conditions").some(
    (each) => stringAt(each, "type") === "Parsed" && stringAt(each, "status") === "False",
  );
  return isUnparsed && (knowsRevisions || stringAt(status, "workflow", "appRevision") !== version);
}
