/** An Application's own revisions. */
import { listAt, stringAt } from "../../base/json";
import type { ApplicationIdentity, RevisionEntry } from "../../protocol";
import type { ClusterConnection } from "../connection";
import { ClusterError } from "../failure";
import { listRevisions, type Revision } from "../revisions";

export async function revisionHistory(
  connection: ClusterConnection,
  application: ApplicationIdentity,
): Promise<RevisionEntry[]> {
  return (await ownRevisions(connection, application)).map((revision) => ({
    name: revision.name,
    created: revision.created,
    publishVersion: revision.publishVersion,
    outcome: outcomeOf(revision),
    isCurrent: revision.current,
  }));
}

export async function findRevision(
  connection: ClusterConnection,
  application: ApplicationIdentity,
  name: string,
): Promise<Revision> {
  const found = (await ownRevisions(connection, application)).find((each) => each.name === name);
  if (found === undefined)
    throw new ClusterError("notFound", `${application.name} has no revision ${name} now.`);
  return found;
}

/** A run that a newer one cut short is recorded as still executing. */
function outcomeOf({ succeeded, resource }: Revision): string | undefined {
  const recorded = stringAt(resource, "status", "workflow", "status");
  if (succeeded) return "succeeded";
  return recorded === undefined || recorded === "failed" || recorded === "terminated"
    ? recorded
    : "unfinished";
}

/** Those of an earlier Application of that name can linger. */
async function ownRevisions(
  connection: ClusterConnection,
  application: ApplicationIdentity,
): Promise<Revision[]> {
  return (await listRevisions(connection, application)).filter(({ resource }) =>
    listAt(resource, "metadata", "ownerReferences").every(
      (owner) => stringAt(owner, "kind") !== "Application" || stringAt(owner, "uid") === application.uid,
    ),
  );
}
