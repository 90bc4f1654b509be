/** Waits until the version of an Application that was just applied is healthy, or has failed for good. */
import type { ClusterConnection } from "../cluster/connection";
import { readIfPresent } from "../cluster/read";
import { isSameSpec } from "../vela/application/stored-spec";
import { resourcePath } from "../cluster/resources";
import type { Evaluator } from "../cue/engine/evaluator";
import type { AppliedResource, ApplicationSummary, Health } from "../protocol";
import type { Resource } from "../vela/model";
import { follow, type Sighting } from "./watch";

export interface Ending {
  readonly summary?: ApplicationSummary;
  /** Why it is not healthy, as a sentence. */
  readonly failure?: string;
}

export interface Waiting {
  readonly deadline: number;
  /** Definitions have just been applied, which the controller notices only on its next attempt. */
  readonly mayRecover: boolean;
  tell(sighting: Sighting): void;
}

const recoveryMs = 30_000;

export async function waitFor(
  connection: ClusterConnection,
  evaluator: Evaluator,
  manifest: Resource,
  applied: AppliedResource,
  waiting: Waiting,
): Promise<Ending> {
  const { name, namespace } = applied.resource;
  const { outdated } = applied;
  if (outdated?.isHeld) return { failure: outdated.message };
  const isOutdated = (summary?: ApplicationSummary): boolean =>
    outdated !== undefined && summary?.revision === outdated.revision;
  const read = async (): Promise<Resource | undefined> =>
    readIfPresent(connection, await resourcePath(connection, applied.resource));
  let generation = applied.generation;
  let isPatient = waiting.mayRecover && applied.change === "unchanged";
  let last: Sighting | undefined;

  /** The controller raises the generation when it writes the same spec back without its empty values. */
  async function isSuperseded(summary: ApplicationSummary): Promise<boolean> {
    if (summary.generation <= generation) return false;
    if (!isSameSpec(manifest.spec, (await read())?.spec)) return true;
    generation = summary.generation;
    return false;
  }

  async function judge({ summary, stale }: Sighting): Promise<Ending | undefined> {
    if (stale) return undefined;
    if (summary?.uid !== applied.uid) return { failure: `${name} has been deleted.` };
    if (summary.generation < applied.generation) return undefined;
    if (await isSuperseded(summary)) return { failure: `Someone has changed ${name} since it was applied.` };
    if (isOutdated(summary)) return undefined;
    if (summary.health === "healthy" || hasNothingToReport(summary)) return { summary };
    const isFinal =
      ["failed", "terminated", "deleting", "undeployed"].includes(summary.health) ||
      waitsForFailedJob(summary);
    if (!isFinal || (isPatient && summary.health === "failed" && summary.revision === undefined))
      return undefined;
    return { summary, failure: `${name} ${stateOf(summary)}` };
  }

  const timers: NodeJS.Timeout[] = [];
  let feed: { dispose(): void } | undefined;
  return new Promise<Ending>((end) => {
    // If the spec cannot be read now, the next sighting tries again.
    const look = (): void =>
      void (
        last &&
        judge(last).then(
          (ending) => ending && end(ending),
          () => {},
        )
      );
    feed = follow(connection, evaluator, { name, namespace }, (sighting) => {
      waiting.tell((last = sighting));
      look();
    });
    const timeOut = (): void => {
      const seen = isOutdated(last?.summary)
        ? `It still runs ${outdated?.revision}.`
        : last?.summary && `It ${stateOf(last.summary)}`;
      const state = last?.stale?.message ?? seen ?? "";
      end({ summary: last?.summary, failure: `${name} did not become healthy in time. ${state}`.trim() });
    };
    timers.push(
      setTimeout(timeOut, waiting.deadline - Date.now()),
      setTimeout(() => {
        isPatient = false;
        look();
      }, recoveryMs),
    );
  }).finally(() => {
    timers.forEach(clearTimeout);
    feed?.dispose();
  });
}

/** A workflow may succeed without applying a component, and no health will follow. */
function hasNothingToReport({ health, phase, components }: ApplicationSummary): boolean {
  return health === "unknown" && phase === "running" && components.every(({ cluster }) => !cluster);
}

/** The controller would wait for ever, but a Job never comes back from its failure. */
function waitsForFailedJob({ health, components }: ApplicationSummary): boolean {
  return (
    health === "unhealthy" &&
    components.some(
      ({ isStalled, resources }) =>
        isStalled &&
        resources.some((each) => each.isWorkload && each.kind === "Job" && each.health === "failed"),
    )
  );
}

const predicates: Partial<Record<Health, string>> = {
  failed: "has failed",
  deleting: "is being deleted",
  undeployed: "is not deployed",
  unknown: "is in an unknown state",
};

function stateOf({ health, message, warning }: ApplicationSummary): string {
  const state = (predicates[health] ?? `is ${health}`) + (message ? `: ${message}` : ".");
  return warning ? `${state.replace(/\.?$/, ".")} ${warning}` : state;
}
