/**
 * Renders an Application to find its faults. KubeVela's webhook renders it much as a dry run does, but lets an
 * incomplete value pass, with the exception of `admission.ts`. The controller then renders it for each placement.
 */
import { isDeepStrictEqual } from "node:util";
import type { Problem } from "../../base/problem";
import { wasStopped } from "../../cue/engine/evaluator";
import type { Placement } from "../../vela/application/placements";
import type { Context } from "../../vela/context";
import type { Application } from "../../vela/model";
import { mayReadContext } from "../../vela/reads";
import { type Group, renderApplication } from "../../vela/render/application";
import { selectedCluster } from "../../vela/render/dispatch";
import { type PlacedGroup, renderPlacements } from "../../vela/render/placements";
import { assumedCluster } from "../../vela/render/sample-context";
import type { Core } from "../core";
import { contains } from "../rules/application/rule";
import { templatesUsedBy } from "../used-definitions";

export interface FaultRendering {
  /** False if the Application is too broken to render at all. */
  readonly isPlanned: boolean;
  /** Those of each placement, then the dry run's for what no step deploys. */
  readonly groups: readonly PlacedGroup[];
  /** The groups that meet in one place, and that place. Without one, it is where a dry run puts them. */
  readonly placements: readonly { readonly placement?: Placement; readonly groups: readonly Group[] }[];
  /** Each component whose trait fails, as it is before that trait. */
  readonly remains: readonly Group[];
  readonly problems: readonly Problem[];
  /** Errors that may be none, such as a lookup by the name of a cluster that labels select. */
  readonly doubts: readonly Problem[];
}

interface Options {
  /** It has no policies or steps, so the controller deploys what a dry run shows. */
  readonly isPlain?: boolean;
  /** Nothing is rendered if a dry run cannot even plan it. */
  readonly needsPlan?: boolean;
  /** What a cluster has told of `context`. */
  readonly known?: Context;
}

export async function renderForFaults(
  { evaluator, environment }: Core,
  application: Application,
  { isPlain, known, needsPlan }: Options,
): Promise<FaultRendering> {
  const templates = templatesUsedBy(application, environment);
  const isRead = (field: string): boolean => templates.some((text) => mayReadContext(text, field));
  // Only where it is read, since the preview's evaluation then serves here too.
  const context = isRead("clusterVersion") ? { ...assumedCluster, ...known } : known;
  const dryRun = await renderApplication(evaluator, environment, application, undefined, context);
  const isPlaced = !isPlain || isRead("cluster");
  const placed =
    isPlaced && (dryRun.value !== undefined || !needsPlan) && !wasStopped(dryRun.problems)
      ? await renderPlacements(evaluator, environment, application, { known })
      : undefined;

  const placements = placed?.value?.placements.map(({ groups, ...placement }) => ({ placement, groups }));
  const deployed = placements?.flatMap(({ groups }) => groups) ?? [];
  const others = (dryRun.value?.groups ?? []).filter(
    (group) => !deployed.some(({ name }) => name === group.name),
  );
  const ofPlacements = placed?.problems ?? [];
  const problems = joinedProblems(dryRun.problems, ofPlacements, [
    ...deployed,
    ...(placed?.value?.remains ?? []),
  ]);
  return {
    isPlanned: dryRun.value !== undefined,
    groups: [...deployed, ...others],
    placements: placements ?? [{ groups: others }],
    remains: dryRun.value?.remains ?? [],
    problems,
    doubts: ofPlacements.filter((each) => each.severity === "error" && !problems.includes(each)),
  };
}

export function isOfTemplate({ code }: Problem): boolean {
  return code === "evaluation-error" || code === "refused-by-definition";
}

/** Whether the entry that has this problem renders in one of the groups. */
export function isRenderedIn(groups: readonly Group[], { location }: Problem): boolean {
  return groups.some(({ entries }) => entries.some(({ nodes }) => contains(nodes[0].location, location)));
}

/** `sound` has the entries that render in some placement. */
export function joinedProblems(
  ofDryRun: readonly Problem[],
  ofPlacements: readonly Problem[],
  sound: readonly Group[],
): Problem[] {
  const isAmong = (problems: readonly Problem[], { code, location }: Problem): boolean =>
    problems.some((each) => each.code === code && isDeepStrictEqual(each.location, location));

  // No template can know the name that stands for the clusters that labels select.
  const certain = ofPlacements.filter(
    (each) => !isOfTemplate(each) || !each.message.includes(selectedCluster),
  );
  const remaining = ofDryRun.flatMap((each) => {
    if (!isOfTemplate(each)) return [each];
    const isSound = isRenderedIn(sound, each);
    if (isAmong(certain, each) || (each.absentKey !== undefined && (isSound || isAmong(ofPlacements, each))))
      return [];
    const why = "KubeVela's webhook renders it without a cluster, in the Application's namespace.";
    return [isSound ? { ...each, message: `${each.message.replace(/\.$/, "")}. ${why}` } : each];
  });
  return [...remaining, ...certain];
}
