/**
 * The controller does not watch definitions, Policies or Workflows. After one of those changes, an
 * Application's status is current in every visible way, and still describes the previous version.
 */
import { objectAt, stringAt, valueAt } from "../base/json";
import type { Outdated, ResourceName } from "../protocol";
import { isSameSpec } from "../vela/application/stored-spec";
import type { Resource } from "../vela/model";
import { followsDefinitions, newestUnder, splitType } from "../vela/revision";
import type { ClusterConnection } from "./connection";
import { hasRevisions } from "./definition-outcome";
import { unlessForbidden } from "./failure";
import { versionOf } from "./obstacles";
import { behaviourOf, recordOf, typesIn } from "./records";
import { nameOf, systemNamespace } from "./resources";
import { listRevisions, type Revision } from "./revisions";
import { publishVersionPath } from "./switches";

/** Whether the Application's revision lacks some of `companions`, which were applied with it. */
export async function outdatedBy(
  connection: ClusterConnection,
  name: ResourceName,
  application: Resource,
  companions: readonly Resource[],
): Promise<Outdated | undefined> {
  const version = stringAt(application, ...publishVersionPath) || undefined;
  const candidates = companions.filter((each) => {
    const { kind, namespace } = nameOf(each, "");
    return hasRevisions(each)
      ? (version !== undefined || followsDefinitions(application)) &&
          [name.namespace, systemNamespace].includes(namespace)
      : ["Policy", "Workflow"].includes(kind) && namespace === name.namespace;
  });
  if (candidates.length === 0 || valueAt(application, "status", "latestRevision") === undefined)
    return undefined;

  const revisions = (await unlessForbidden(listRevisions(connection, name))) ?? [];
  const current = revisions.find((each) => each.current);
  const spec = valueAt(current?.resource, "spec", "application", "spec");
  // An edit of the Application itself brings a new revision at once.
  if (!current || current.publishVersion !== version || !isSameSpec(spec, application.spec)) return undefined;

  const missed = candidates
    .filter((each) => differsFromRecord(each, current) || isNewerInRange(each, current))
    .map((each) => nameOf(each, ""))
    .map(({ kind, name }) => `${kind} ${name}`);
  if (missed.length === 0) return undefined;
  const when = version
    ? "That needs a new publishVersion."
    : "The controller does that on its next pass, by default within 5 minutes.";
  return {
    revision: current.name,
    isHeld: version !== undefined,
    message: `${name.name} is not deployed yet with the changed ${missed.join(", ")}. ${when}`,
  };
}

function differsFromRecord(resource: Resource, revision: Revision): boolean {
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
