/** What is said after an apply. A notification shows only its start, so trouble comes first. */
import type { AppliedResource, ApplyResult, DefinitionOutcome, NextStep } from "../../../server/src/protocol";
import { abridge, describe, destination } from "./text";

export interface Notice {
  readonly severity: "error" | "warning" | "info";
  readonly text: string;
}

export function noticeOf(context: string, { applied, nextSteps = [] }: ApplyResult): Notice {
  const outcomes = (state: DefinitionOutcome["state"]): string[] =>
    applied.flatMap(({ definition }) => (definition?.state === state ? [definition.message] : []));
  const failures = outcomes("failed");
  const warnings = [
    ...applied.flatMap(({ warnings }) => warnings),
    ...leftBehind(nextSteps),
    // An apply that has failed on the way has no next steps.
    ...applied.flatMap(({ outdated, uid }) =>
      outdated && !nextSteps.some(({ application }) => application.uid === uid) ? outdated.message : [],
    ),
    // One cause keeps all of them from being answered.
    ...outcomes("unknown").slice(0, 1),
  ];
  return {
    severity: failures.length > 0 ? "error" : warnings.length > 0 ? "warning" : "info",
    text: [...failures, ...warnings, changesIn(context, applied)].join(" "),
  };
}

export function leftBehind(steps: readonly NextStep[]): string[] {
  if (steps.length < 2) return steps.map(({ message }) => message);
  const names = abridge(
    steps.map(({ application }) => application.name),
    4,
  ).replaceAll("\n", ", ");
  return [`${steps.length} Applications are not deployed again: ${names}.`];
}

/** Of what was written, the Applications speak for the rest. */
function changesIn(context: string, applied: readonly AppliedResource[]): string {
  const written = applied.filter(({ change }) => change !== "unchanged");
  const told = written.length > 0 ? written : applied;
  const applications = told.filter(({ resource }) => resource.kind === "Application");
  const main = applications.length > 0 ? applications : told;
  const rest = written.filter((each) => !main.includes(each));

  const [{ change, definition } = {}, second] = main;
  const verb = main.every((each) => each.change === change) ? change : "applied";
  const where = destination(
    context,
    main.map(({ resource }) => resource),
  );
  const revision = !second && definition?.state === "ready" ? `, at revision ${definition.revision}` : "";
  const company = rest.length > 0 ? `, with ${nameAll(rest)}` : "";
  return `${nameAll(main)} ${verb} in ${where}${revision}${company}.${written.length > 0 ? "" : " Nothing was written."}`;
}

/** One is named, and several are counted. */
function nameAll(applied: readonly AppliedResource[]): string {
  const resources = applied.map(({ resource }) => resource);
  if (resources.length === 1) return resources.map(describe).join();
  if (resources.every(({ kind }) => kind === "Application")) return `${resources.length} Applications`;
  const areDefinitions = applied.every(({ definition }) => definition);
  return `${resources.length} ${areDefinitions ? "definitions" : "resources"}`;
}
