/**
 * The Applications that an apply leaves as they were, and what would move each. A restart takes today's traits,
 * policies and steps, unless there is a `publishVersion`. It keeps the recorded components, and passes over healthy ones.
 */
import { type Json, stringAt, valueAt } from "../base/json";
import type { AppliedResource, ApplicationSummary, NextStep, ResourceName } from "../protocol";
import { type DefinitionKind, type Resource, resourceKinds } from "../vela/model";
import { autoUpdateAnnotation, followsDefinitions } from "../vela/revision";
import type { ClusterConnection } from "./connection";
import { isSameVersion } from "./content";
import { hasRevisions } from "./definition-outcome";
import { DefinitionUsers } from "./definition-users";
import { ClusterError } from "./failure";
import { differsFromRecord } from "./outdated";
import { behaviourOf, drifted, recordedIn, recordOf } from "./records";
import { isApplication, nameOf } from "./resources";
import { currentRevision, type Revision } from "./revisions";
import { summarize } from "./summary";
import { isFrozen, isPaused, publishVersionPath } from "./switches";

export interface Written {
  readonly result: AppliedResource;
  readonly before?: Resource;
  readonly after: Resource;
}

/** An Application. It has a `result` if it was applied. */
type Candidate = Partial<Written> & Pick<Written, "after">;

type Advice = Pick<NextStep, "message" | "remedies">;

type Edited = Pick<ResourceName, "kind" | "name">;

/** A shared definition may have hundreds of users, and each has a revision to read. */
const readsAtOnce = 8;

/**
 * Those that were applied come first, and may also lack one of `inPlace`, which an earlier apply has brought.
 * What cannot be read is passed over, since the apply itself has succeeded.
 */
export async function nextStepsAfter(
  connection: ClusterConnection,
  written: readonly Written[],
  inPlace: readonly Resource[],
): Promise<NextStep[]> {
  const definitions = written.filter(isEditedDefinition).map(({ after }) => after);
  const users = new DefinitionUsers(connection, definitions);
  // Only a component's record proves what is deployed.
  const standing = new DefinitionUsers(
    connection,
    inPlace.filter((each) => isComponent(nameOf(each, ""))),
  );
  const own = written.filter(({ result }) => isApplication(result.resource));
  const others = (await users.candidates().catch(nothingIfUnreadable))?.filter(
    (resource) => !own.some(({ result }) => result.uid === stringAt(resource, "metadata", "uid")),
  );

  async function stepOf({ after, before, result }: Candidate): Promise<NextStep[]> {
    // Nothing that could be advised would move these.
    if (isPaused(after) || isFrozen(after)) return [];
    const application = summarize(after);
    if (result?.outdated) {
      const { message, isHeld } = result.outdated;
      return [{ application, message, remedies: [isHeld ? "publish" : "restart"] }];
    }
    if (result && !(before && isSameVersion(before, after))) return [];
    const used = (await users.usedBy(after).catch(nothingIfUnreadable)) ?? [];
    const lacking = result && (await lackingOf(connection, after, standing).catch(nothingIfUnreadable));
    const advice = await adviceFor(
      connection,
      after,
      application,
      [...used, ...(lacking ?? [])],
      result !== undefined,
    );
    return advice ? [{ application, ...advice }] : [];
  }

  const waiting: Candidate[] = [...own, ...(others ?? []).map((after) => ({ after }))];
  const steps: NextStep[] = [];
  while (waiting.length > 0)
    steps.push(...(await Promise.all(waiting.splice(0, readsAtOnce).map(stepOf))).flat());
  return steps;
}

async function lackingOf(
  connection: ClusterConnection,
  application: Resource,
  standing: DefinitionUsers,
): Promise<Resource[]> {
  const used = await standing.usedBy(application);
  const revision = used.length > 0 ? await currentRevision(connection, application) : undefined;
  return used.filter((each) => revision && differsFromRecord(each, revision));
}

/** `used` has the definitions of this Application that have been edited. */
async function adviceFor(
  connection: ClusterConnection,
  resource: Resource,
  summary: ApplicationSummary,
  used: readonly Resource[],
  wasApplied: boolean,
): Promise<Advice | undefined> {
  const isStuck = wasApplied && hasEndedBadly(summary);
  if (used.length === 0 && !isStuck) return undefined;
  const revision = await currentRevision(connection, resource).catch(nothingIfUnreadable);
  const now = used.filter((each) => !runs(resource, revision, each)).map((each) => nameOf(each, ""));
  if (!isStuck) return now.length > 0 ? afterEdit(resource, summary, now) : undefined;

  // A restart keeps the recorded components, and under a `publishVersion` all records. Another apply may have mended one.
  const isHeld = Boolean(stringAt(resource, ...publishVersionPath));
  const kept = revision && recordedIn(revision).filter((each) => isHeld || isComponent(each));
  const drifts = kept && (await drifted(connection, summary.namespace, kept).catch(nothingIfUnreadable));
  const earlier = (drifts ?? []).filter(
    (each) => isComponent(each) && each.drift === "changed" && !now.some(({ name }) => name === each.name),
  );
  const edited = [...now, ...earlier];
  if (edited.length > 0) return afterEdit(resource, summary, edited);
  // What cannot be read may have changed.
  return afterEnd(summary, isHeld && (drifts?.some(({ drift }) => drift !== "gone") ?? true));
}

function isEditedDefinition({ result, before, after }: Written): boolean {
  if (!hasRevisions(after) || before === undefined || result.definition?.state === "failed") return false;
  return behaviourOf(before) !== behaviourOf(after);
}

/** An edit may be a return to what the Application still runs. */
function runs(application: Resource, revision: Revision | undefined, definition: Resource): boolean {
  const record = revision && recordOf(revision, nameOf(definition, ""));
  if (record === undefined || behaviourOf(record) !== behaviourOf(definition)) return false;
  if (stringAt(application, ...publishVersionPath) || followsDefinitions(application)) return true;
  // Otherwise each pass deploys today's policies without recording them, and records traits and steps without deploying them.
  if (definition.kind === resourceKinds.policy) return false;
  return definition.kind === resourceKinds.component || generationOf(record) < generationOf(definition);
}

/** An uncompressed record has none. */
function generationOf(definition: Json): number {
  return Number(valueAt(definition, "metadata", "generation") ?? Infinity);
}

function isComponent({ kind }: Edited): boolean {
  return kind === resourceKinds.component;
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

function afterEnd(summary: ApplicationSummary, mayBeHeld: boolean): Advice {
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

function nothingIfUnreadable(error: unknown): undefined {
  if (error instanceof ClusterError) return undefined;
  throw error;
}
