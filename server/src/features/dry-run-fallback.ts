/** A template that looks up its cluster fails a dry run, yet deploys. Its placements are then shown instead. */
import type { Outcome } from "../base/problem";
import type { Application } from "../vela/model";
import { mayReadContext } from "../vela/reads";
import type { RenderedApplication } from "../vela/render/application";
import { type RenderedPlacements, renderPlacements } from "../vela/render/placements";
import { isOfTemplate, isRenderedIn, joinedProblems } from "./application/rendering";
import type { Core } from "./core";
import { templatesUsedBy } from "./used-definitions";

/** The fields of `context` that a placement has, and a dry run lacks or has otherwise. */
const ofPlacement = ["cluster", "clusterVersion", "namespace", "replicaKey"];

export const fallbackNote = "vela dry-run fails here for want of a cluster, so the placements are shown.";

/** There is an answer only if all that has failed the dry run renders in the placements. */
export async function placementsInstead(
  { evaluator, environment }: Core,
  application: Application,
  { value, problems }: Outcome<RenderedApplication>,
): Promise<Outcome<RenderedPlacements> | undefined> {
  const errors = problems.filter(({ severity }) => severity === "error");
  if (value === undefined || errors.length === 0 || !errors.every(isOfTemplate)) return undefined;
  const readsPlacement = (text: string): boolean => ofPlacement.some((field) => mayReadContext(text, field));
  if (!templatesUsedBy(application, environment).some(readsPlacement)) return undefined;
  const placed = await renderPlacements(evaluator, environment, application);
  const deployed = placed.value?.placements.flatMap(({ groups }) => groups) ?? [];
  if (!placed.value?.complete || !errors.every((each) => isRenderedIn(deployed, each))) return undefined;
  return { value: placed.value, problems: joinedProblems(problems, placed.problems, deployed) };
}
