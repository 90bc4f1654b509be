/** Renders an Application to find its faults. Where a dry run and the controller differ, the controller counts. */
import { isDeepStrictEqual } from "node:util";
import type { Problem } from "../../base/problem";
import { wasStopped } from "../../cue/engine/evaluator";
import { type Context, contextOf } from "../../vela/context";
import type { Application } from "../../vela/model";
import { type Group, renderApplication } from "../../vela/render/application";
import { selectedCluster } from "../../vela/render/dispatch";
import { renderPlacements } from "../../vela/render/placements";
import { sampleClusterVersion } from "../../vela/render/sample-context";
import type { Core } from "../core";
import { contains } from "../rules/application/rule";

export interface Rendering {
  /** False if the Application is too broken to render at all. */
  readonly isPlanned: boolean;
  /** Those of each placement, then the dry run's for what no step deploys. */
  readonly groups: readonly Group[];
  /** The groups that meet in one place. */
  readonly placements: readonly (readonly Group[])[];
  /** Each component whose trait fails, as it is before that trait. */
  readonly remains: readonly Group[];
  readonly problems: readonly Problem[];
}

/** Without policies or steps an Application `isPlain`: the controller deploys just what a dry run shows. */
export async function renderForFaults(
  core: Core,
  application: Application,
  isPlain: boolean,
): Promise<Rendering> {
  const first = await renderWith(core, application, !isPlain);
  const mayLackContext = first.problems.some(
    ({ code }) => code === "evaluation-error" || code === "refused-by-definition",
  );
  return mayLackContext && !wasStopped(first.problems)
    ? renderWith(core, application, true, contextOf({ clusterVersion: sampleClusterVersion }))
    : first;
}

async function renderWith(
  { evaluator, environment }: Core,
  application: Application,
  isPlaced: boolean,
  known?: Context,
): Promise<Rendering> {
  const dryRun = await renderApplication(evaluator, environment, application, undefined, known);
  const placed =
    isPlaced && dryRun.value !== undefined && !wasStopped(dryRun.problems)
      ? await renderPlacements(evaluator, environment, application, { known })
      : undefined;
  const placements = placed?.value?.placements.map(({ groups }) => groups);
  const deployed = placements?.flat() ?? [];
  const others = (dryRun.value?.groups ?? []).filter(
    (group) => !deployed.some(({ name }) => name === group.name),
  );

  // A dry run has no cluster, no replica key and not the topology's namespace, which a template may look up.
  const inPlacements = placed?.problems ?? [];
  const isOverruled = ({ code, location }: Problem): boolean =>
    code === "evaluation-error" &&
    (inPlacements.some((each) => each.code === code && isDeepStrictEqual(each.location, location)) ||
      deployed.some(({ entries }) => entries.some(({ nodes }) => contains(nodes[0].location, location))));
  return {
    isPlanned: dryRun.value !== undefined,
    groups: [...deployed, ...others],
    placements: placements ?? [others],
    remains: dryRun.value?.remains ?? [],
    problems: [
      ...dryRun.problems.filter((each) => !isOverruled(each)),
      ...inPlacements.filter(
        ({ code, message }) => code !== "evaluation-error" || !message.includes(selectedCluster),
      ),
    ],
  };
}
