/** The next steps after an apply, as warnings for a terminal. */
import type { ApplyResult, NextStep } from "../protocol";

/** A shared definition may have hundreds of users. */
const limit = 5;

/** Those for the resource at `index`. Applications that were not applied go with the first changed definition. */
export function nextStepsAt(
  { applied, nextSteps = [] }: ApplyResult,
  index: number,
  context: string,
): string[] {
  const here = applied[index];
  // That is told apart, since a wait outlasts it.
  if (here?.outdated) return [];
  if (index !== applied.findIndex(({ definition, change }) => definition && change === "changed"))
    return nextSteps
      .filter(({ application }) => application.uid === here?.uid)
      .map((step) => describe(step, context));
  const others = nextSteps.filter(({ application }) => !applied.some(({ uid }) => uid === application.uid));
  const rest =
    others.length > limit
      ? [`Applications besides these that are not deployed again: ${others.length - limit}.`]
      : [];
  return [
    ...others.slice(0, limit).map((step) => `In ${step.application.namespace}: ${describe(step, context)}`),
    ...rest,
  ];
}

function describe(
  { application: { name, namespace }, message, remedies }: NextStep,
  context: string,
): string {
  return remedies.includes("restart")
    ? `${message} To restart it, run \`vela workflow restart ${name} -n ${namespace}\` in the context ${context}.`
    : message;
}
