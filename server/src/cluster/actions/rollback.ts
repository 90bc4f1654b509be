/**
 * Rolling back is one write: the revision's spec, under a new `publishVersion` if the Application has one.
 * The CLI can also bring back the revision's definitions, but only by freezing the Application over several
 * writes, and it stays frozen if those are interrupted. So here the definitions are today's, and the plan says so.
 */
import { createHash } from "node:crypto";
import { type Json, type JsonObject, objectAt, stringAt, stringifyJson, valueAt } from "../../base/json";
import type { ActionReport, ApplicationIdentity, RollbackPlan } from "../../protocol";
import { specDigest } from "../../vela/application/stored-spec";
import type { Resource } from "../../vela/model";
import { publishVersionAnnotation } from "../../vela/revision";
import type { ClusterConnection } from "../connection";
import { ClusterError } from "../failure";
import { rollbackManager } from "../ownership";
import { drifted, recordedIn } from "../records";
import type { Revision } from "../revisions";
import { freezeAnnotation, isFrozen, isPaused, pauseLabel, publishVersionPath } from "../switches";
import { applicationPath, readApplication, refuseIfDeleting, retryingOnConflict } from "./application";
import { findRevision } from "./history";

interface Rollback {
  readonly application: Resource;
  readonly revision: Revision;
  readonly spec: JsonObject;
  /** The revision runs already, and only an edit that its `publishVersion` has held back is undone. */
  readonly onlyDiscards: boolean;
  readonly digest: string;
}

export async function planRollback(
  connection: ClusterConnection,
  identity: ApplicationIdentity,
  name: string,
): Promise<RollbackPlan> {
  const { application, revision, onlyDiscards, digest } = await prepare(connection, identity, name);
  const published = stringAt(application, ...publishVersionPath);
  const effects = onlyDiscards
    ? [`${name} still runs. The edit that was stored since, and never deployed, is discarded.`]
    : [
        `${identity.name} gets the spec of ${name}${published ? ` and a new publishVersion in place of "${published}"` : ""}, and its workflow runs from the start.`,
        ...(valueAt(application, "status", "workflow", "finished") === false
          ? ["The run that is under way is abandoned."]
          : []),
        await describeDrift(connection, identity.namespace, revision),
      ];
  if (isFrozen(application))
    effects.push("An interrupted vela command has left it frozen. This unfreezes it.");
  if (isPaused(application)) effects.push(`Nothing is deployed until the label ${pauseLabel} is removed.`);
  return { effects, digest };
}

/** `digest` is the plan's. */
export function rollBack(
  connection: ClusterConnection,
  identity: ApplicationIdentity,
  name: string,
  digest: string,
): Promise<ActionReport> {
  return retryingOnConflict(async () => {
    const {
      application,
      revision,
      spec,
      onlyDiscards,
      digest: now,
    } = await prepare(connection, identity, name);
    if (now !== digest)
      throw new ClusterError("refused", `${identity.name} has changed since you confirmed. Roll back again.`);

    const annotations = { ...objectAt(application, "metadata", "annotations") };
    if (isFrozen(application)) delete annotations[freezeAnnotation];
    // A version that was used before could meet its old tracker, which the controller refuses.
    const version =
      stringAt(application, ...publishVersionPath) &&
      !onlyDiscards &&
      `rollback-v${revision.number}-${Date.now().toString(36)}`;
    if (version) annotations[publishVersionAnnotation] = version;
    // It has the uid and the resourceVersion that were read.
    const body = { ...application, metadata: { ...objectAt(application, "metadata"), annotations }, spec };
    const { warnings } = await connection.send({
      path: applicationPath(identity),
      // Under a name of its own, so that applying a file can say that it undoes this.
      query: { fieldManager: rollbackManager },
      write: { method: "PUT", body },
    });
    const stored = `${identity.name} has the spec of ${name} again${version ? `, published as ${version}` : ""}.`;
    const ahead = "It is not deployed yet: the workflow runs from the start, and waits at any suspend step.";
    return { message: onlyDiscards ? stored : `${stored} ${ahead}`, warnings };
  });
}

async function prepare(
  connection: ClusterConnection,
  identity: ApplicationIdentity,
  name: string,
): Promise<Rollback> {
  // The Application last, so that the controller has the least time to overtake the write.
  const revision = await findRevision(connection, identity, name);
  const application = await readApplication(connection, identity);
  refuseIfDeleting(application);
  const spec = objectAt(revision.resource, "spec", "application", "spec");
  if (!Array.isArray(spec?.components)) throw new ClusterError("refused", `${name} has recorded no spec.`);
  if (specDigest(spec) === specDigest(application.spec) && !isFrozen(application))
    throw new ClusterError("refused", `${identity.name} has the spec of ${name} already.`);

  const published = stringAt(application, ...publishVersionPath);
  const onlyDiscards = revision.current && published !== undefined && published === revision.publishVersion;
  const facts: (Json | undefined)[] = [
    application.spec,
    published,
    isFrozen(application),
    onlyDiscards,
    spec,
  ];
  const digest = createHash("sha256").update(stringifyJson(facts)).digest("hex");
  return { application, revision, spec, onlyDiscards, digest };
}

async function describeDrift(
  connection: ClusterConnection,
  namespace: string,
  revision: Revision,
): Promise<string> {
  const all = await drifted(connection, namespace, recordedIn(revision));
  const leads = { changed: "Changed since", gone: "No longer in the cluster", hidden: "Not readable by you" };
  const sentences = Object.entries(leads).flatMap(([drift, lead]) => {
    const names = all.filter((each) => each.drift === drift).map(({ name }) => name);
    return names.length > 0 ? `${lead}: ${names.join(", ")}.` : [];
  });
  return sentences.length === 0
    ? `It runs with today's definitions, which are the same as those that ${revision.name} recorded.`
    : `It runs with today's definitions, not with those that ${revision.name} recorded. ${sentences.join(" ")}`;
}
