/**
 * The Applications that an apply leaves as they were, and what would move each. A restart takes today's traits,
 * policies and steps, unless there is a `publishVersion`. It keeps the recorded components, and passes over healthy ones.
 */
import { type Json, stringAt, valueAt } from "../base/json";
import type { AppliedResource, ApplicationSummary, NextStep, ResourceName } from "../protocol";
import { isSameSpec } from "../vela/application/stored-spec";
import { type DefinitionKind, type Resource, resourceKinds } from "../vela/model";
import { autoUpdateAnnotation, followsDefinitions } from "../vela/revision";
import type { ClusterConnection } from "./connection";
import { hasRevisions } from "./definition-outcome";
import { DefinitionUsers } from "./definition-users";
import { ClusterError } from "./failure";
import { behaviourOf, drifted, recordedIn, recordOf } from "./records";
import { isApplication, nameOf } from "./resources";
import { currentRevision } from "./revisions";
import { summarize } from "./summary";
import { isFrozen, isPaused, publishVersionPath } from "./switches";

export interface Written {
  readonly result: AppliedResource;
  readonly before?: Resource;
  readonly after: Resource;
}

type Advice = Pick<NextStep, "message" | "remedies">;

type Edited = Pick<ResourceName, "kind" | "name">;

/** A shared definition may have hundreds of users, and each has a revision to read. */
const readsAtOnce = 8;

/** Those that were applied come first. What cannot be read is passed over, since the apply itself has succeeded. */
export async function nextStepsAfter(
  connection: ClusterConnection,
  written: readonly Written[],
): Promise<NextStep[]> {
  const definitions = written.filter(isEditedDefinition).map(({ after }) => after);
  const users = new DefinitionUsers(connection, definitions);
  const missedBy = (resource: Resource): Promise<Edited[]> =>
    users.usedBy(resource).then((used) => notRunBy(connection, resource, used), nothingIfUnreadable);
  const steps: NextStep[] = [];
  const add = (resource: Resource, advise: (summary: ApplicationSummary) => Advice | undefined): void => {
    // Nothing that could be advised would move these.
    if (isPaused(resource) || isFrozen(resource)) return;
    const application = summarize(resource);
    const advice = advise(application);
    if (advice) steps.push({ application, ...advice });
  };

  const own = written.filter(({ result }) => isApplication(result.resource));
  for (const { result, before, after } of own) {
    const { outdated } = result;
    if (outdated) {
      add(after, () => ({ message: outdated.message, remedies: [outdated.isHeld ? "publish" : "restart"] }));
    } else if (before && isSameVersion(before, after)) {
      const now = await missedBy(after);
      const earlier = await editedEarlier(connection, after).catch(nothingIfUnreadable);
      const edited = [...now, ...earlier.filter(({ name }) => !now.some((each) => each.name === name))];
      const isHeld = edited.length === 0 && (await mayHoldBack(connection, after));
      add(after, (summary) =>
        edited.length > 0 ? afterEdit(after, summary, edited) : afterEnd(summary, isHeld),
      );
    }
  }
  const others = (await users.candidates().catch(nothingIfUnreadable)).filter(
    (resource) => !own.some(({ result }) => result.uid === stringAt(resource, "metadata", "uid")),
  );
  while (others.length > 0) {
    const batch = others.splice(0, readsAtOnce);
    const missed = await Promise.all(
      batch.map(async (resource) => ({ resource, edited: await missedBy(resource) })),
    );
    for (const { resource, edited } of missed)
      if (edited.length > 0) add(resource, (summary) => afterEdit(resource, summary, edited));
  }
  return steps;
}

/** A change of labels, or of other annotations, deploys nothing. */
function isSameVersion(before: Resource, after: Resource): boolean {
  return (
    isSameSpec(before.spec, after.spec) &&
    stringAt(before, ...publishVersionPath) === stringAt(after, ...publishVersionPath) &&
    followsDefinitions(before) === followsDefinitions(after)
  );
}

function isEditedDefinition({ result, before, after }: Written): boolean {
  if (!hasRevisions(after) || before === undefined || result.definition?.state === "failed") return false;
  return behaviourOf(before) !== behaviourOf(after);
}

/** An edit may be a return to what the Application still runs. */
async function notRunBy(
  connection: ClusterConnection,
  application: Resource,
  definitions: readonly Resource[],
): Promise<Edited[]> {
  if (definitions.length === 0) return [];
  const revision = await currentRevision(connection, application).catch((error: unknown) => {
    if (!(error instanceof ClusterError)) throw error;
  });
  const runs = (definition: Resource): boolean => {
    const record = revision && recordOf(revision, nameOf(definition, ""));
    if (record === undefined || behaviourOf(record) !== behaviourOf(definition)) return false;
    if (stringAt(application, ...publishVersionPath) || followsDefinitions(application)) return true;
    // Otherwise each pass deploys today's policies without recording them, and records traits and steps without deploying them.
    if (definition.kind === resourceKinds.policy) return false;
    return definition.kind === resourceKinds.component || generationOf(record) < generationOf(definition);
  };
  return definitions.filter((each) => !runs(each)).map((each) => nameOf(each, ""));
}

/** An uncompressed record has none. */
function generationOf(definition: Json): number {
  return Number(valueAt(definition, "metadata", "generation") ?? Infinity);
}

/** A component's definition may have been mended by another apply, and a restart would then fail as before. */
async function editedEarlier(connection: ClusterConnection, resource: Resource): Promise<Edited[]> {
  const summary = summarize(resource);
  if (!hasEndedBadly(summary)) return [];
  const revision = await currentRevision(connection, resource);
  // The controller never renews the record of these.
  const records = revision ? recordedIn(revision).filter(({ kind }) => kind === resourceKinds.component) : [];
  return (await drifted(connection, summary.namespace, records)).filter(({ drift }) => drift === "changed");
}

/** Whether the `publishVersion` of an ended workflow keeps a change from a restart. What cannot be read may have changed. */
async function mayHoldBack(connection: ClusterConnection, resource: Resource): Promise<boolean> {
  const summary = summarize(resource);
  if (!hasEndedBadly(summary) || !stringAt(resource, ...publishVersionPath)) return false;
  try {
    const revision = await currentRevision(connection, resource);
    if (revision === undefined) return true;
    const drifts = await drifted(connection, summary.namespace, recordedIn(revision));
    return drifts.some(({ drift }) => drift !== "gone");
  } catch (error) {
    if (error instanceof ClusterError) return true;
    throw error;
  }
}

/** `edited` has the changed definitions that it uses. */
function afterEdit(
  resource: Resource,
  summary: ApplicationSummary,
  edited: readonly Edited[],
): Advice | undefined {
  const { name, revision, health, components } = summary;
  // A version that has not started will start with today's definitions.
  if (revision === undefined) return undefined;
  const changed =
    edited.length > 2
      ? "the changed definitions"
      : `the changed ${edited.map((each) => each.name).join(" and ")}`;
  if (stringAt(resource, ...publishVersionPath))
    return { message: `${name} gets ${changed} only with a new publishVersion.`, remedies: ["publish"] };
  const has = (...kinds: DefinitionKind[]): boolean =>
    edited.some((each) => kinds.some((kind) => resourceKinds[kind] === each.kind));
  if (followsDefinitions(resource) || !has("component", "workload", "trait", "workflow-step")) {
    const when = "on the controller's next pass, by default within 5 minutes, or at once with a restart";
    return { message: `${name} gets ${changed} ${when}.`, remedies: ["restart"] };
  }
  const isPassedOver = has("trait") && components.some((each) => each.health === "healthy");
  if (has("component", "workload") || (isPassedOver && !hasEndedBadly(summary))) {
    return {
      message: `${name} gets ${changed} when its spec changes, or with ${autoUpdateAnnotation}: "true". A restart is not enough.`,
      remedies: ["autoUpdate"],
    };
  }
  if (hasEndedBadly(summary)) {
    const except = isPassedOver ? ", but passes over healthy components" : "";
    return {
      message: `The workflow of ${name} stays ${health}. A restart runs it with ${changed}${except}.`,
      remedies: isPassedOver ? ["restart", "autoUpdate"] : ["restart"],
    };
  }
  // A running workflow tries what is unfinished again and again.
  if (summary.actions.includes("terminate")) return undefined;
  return { message: `${name} gets ${changed} with a restart.`, remedies: ["restart"] };
}

function afterEnd(summary: ApplicationSummary, mayBeHeld: boolean): Advice | undefined {
  if (!hasEndedBadly(summary)) return undefined;
  const message = `The workflow of ${summary.name} stays ${summary.health} until it is restarted.`;
  return mayBeHeld
    ? {
        message: `${message} A changed definition needs a new publishVersion.`,
        remedies: ["restart", "publish"],
      }
    : { message, remedies: ["restart"] };
}

/** A version that could not start has no revision, and the controller tries it again by itself. */
function hasEndedBadly({ health, revision }: ApplicationSummary): boolean {
  return (health === "failed" || health === "terminated") && revision !== undefined;
}

function nothingIfUnreadable(error: unknown): never[] {
  if (error instanceof ClusterError) return [];
  throw error;
}
