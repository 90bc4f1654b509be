/**
 * The controller does not watch definitions, Policies or Workflows. After one of those changes, an
 * Application's status is current in every visible way, and still describes the previous version.
 */
import { objectAt, stringAt, valueAt } from "../base/json";
import { freshVersion } from "../features/publish-version";
import type { Outdated } from "../protocol";
import { isSameSpec } from "../vela/application/stored-spec";
import type { Resource } from "../vela/model";
import { followsDefinitions, newestUnder, splitType } from "../vela/revision";
import type { ClusterConnection } from "./connection";
import { hasRevisions } from "./definition-outcome";
import { isFailure, unlessForbidden } from "./failure";
import { versionOf } from "./obstacles";
import { foreseen } from "./ownership";
import { readIfPresent } from "./read";
import { behaviourOf, recordOf, typesIn } from "./records";
import { rehearse } from "./rehearsal";
import { isApplication, nameOf, resourcePath, systemNamespace } from "./resources";
import { listRevisions, type Revision, versionsOf } from "./revisions";
import { publishVersionPath } from "./switches";

export interface Lag {
  readonly outdated: Outdated;
  /** Each by its kind and name. */
  readonly changed: readonly string[];
  /** It would deploy them, if a `publishVersion` holds them back. */
  readonly freshVersion?: string;
}

/**
 * What the Application's revision lacks of `stored`, which the cluster has, and of `unsent`, which it is about
 * to get. What others have changed is left out, since a `publishVersion` is there to keep that from being deployed.
 */
export async function lagOf(
  connection: ClusterConnection,
  application: Resource,
  stored: readonly Resource[],
  unsent: readonly Resource[] = [],
): Promise<Lag | undefined> {
  const name = nameOf(application, connection.target.namespace);
  const version = stringAt(application, ...publishVersionPath) || undefined;
  const matters = (each: Resource): boolean => {
    const { kind, namespace } = nameOf(each, connection.target.namespace);
    return hasRevisions(each)
      ? (version !== undefined || followsDefinitions(application)) &&
          [name.namespace, systemNamespace].includes(namespace)
      : ["Policy", "Workflow"].includes(kind) && namespace === name.namespace;
  };
  if (!isApplication(name) || ![...stored, ...unsent].some(matters)) return undefined;

  const revisions = (await unlessForbidden(listRevisions(connection, name))) ?? [];
  const current = revisions.find((each) => each.current);
  if (!current || current.publishVersion !== version) return undefined;
  // Without a version, an edit of the Application itself brings a new revision at once.
  const spec = valueAt(current.resource, "spec", "application", "spec");
  if (!version && !isSameSpec(spec, application.spec)) return undefined;

  const coming = await Promise.all(
    unsent.filter(matters).map((each) => unlessForbidden(onceSent(connection, each))),
  );
  const changed = [...stored.filter(matters), ...coming.filter((each) => each !== undefined)]
    .filter((each) => differsFromRecord(each, current) || isNewerInRange(each, current))
    .map((each) => nameOf(each, ""))
    .map(({ kind, name }) => `${kind} ${name}`);
  if (changed.length === 0) return undefined;
  const when = version
    ? "That needs a new publishVersion."
    : "The controller does that on its next pass, by default within 5 minutes.";
  const message = `${name.name} is not deployed yet with the changed ${changed.join(", ")}. ${when}`;
  return {
    outdated: { revision: current.name, isHeld: version !== undefined, message },
    changed,
    freshVersion: version && freshVersion(version, versionsOf(revisions)),
  };
}

/** What the cluster refuses changes nothing. */
async function onceSent(connection: ClusterConnection, manifest: Resource): Promise<Resource> {
  const path = await resourcePath(connection, nameOf(manifest, connection.target.namespace));
  const live = await readIfPresent(connection, path);
  if (live === undefined) return manifest;
  return rehearse(connection, path, live, manifest).then(
    ({ after }) => after,
    (error: unknown) => (isFailure(error, "refused") ? live : foreseen(live, manifest)),
  );
}

export function differsFromRecord(resource: Resource, revision: Revision): boolean {
  const name = nameOf(resource, "");
  const record = recordOf(revision, name);
  if (record === undefined) return false;
  // A definition beside the Application shadows one in vela-system.
  const home = stringAt(record, "metadata", "namespace") ?? systemNamespace;
  const isShadowed = name.namespace === systemNamespace && home !== systemNamespace;
  return !isShadowed && behaviourOf(record) !== behaviourOf(resource);
}

/** Under autoUpdate, `web@v1` follows the newest 1.x. */
function isNewerInRange(definition: Resource, { resource: { spec } }: Revision): boolean {
  const { kind, name } = nameOf(definition, "");
  const record = objectAt(spec, `${kind.charAt(0).toLowerCase()}${kind.slice(1)}s`, name);
  const [running, applied] = [record && versionOf(record), versionOf(definition)];
  if (!running || !applied || running === applied) return false;
  return typesIn(valueAt(spec, "application", "spec"))
    .map(splitType)
    .some(
      ({ name: type, revision: range }) =>
        type === name && range && running !== range && newestUnder(range, [running, applied]) === applied,
    );
}
