/** The faults that do no harm while no step reaches them. */
import type { ProblemCode } from "../../base/codes";
import type { Problem } from "../../base/problem";
import { listedPolicies } from "../../vela/application/deploy-step";
import type { Entry } from "../../vela/application/spec";
import { allSteps, isSwitchedOff } from "../../vela/application/workflow";
import { contains } from "../rules/application/rule";
import type { Subject } from "../rules/application/subject";

/** The webhook evaluates every component, but lets an incomplete value pass, and sends no object to Kubernetes. */
const ofDeploying: readonly ProblemCode[] = [
  "missing-kind",
  "missing-property",
  "missing-volume",
  "refused-object",
  "unguarded-optional",
];

/** It judges no properties of a step or of a patch. */
const ofRunning: readonly ProblemCode[] = [...ofDeploying, "invalid-property"];

export function withDormantAsWarnings(
  { plan, workflow }: Subject,
  problems: readonly Problem[],
): readonly Problem[] {
  if (plan === undefined || workflow === undefined) return problems;
  const steps = allSteps(workflow);
  const listed = steps.flatMap((step) => listedPolicies(step, plan.policies));
  const unlisted = plan.policies.filter((each) => each.type === "override" && !listed.includes(each));
  const idle = [...steps.filter(isSwitchedOff), ...(plan.isWhole ? unlisted : [])];
  return problems.map((each) =>
    each.severity === "error" && (isIn(plan.unsent, ofDeploying, each) || isIn(idle, ofRunning, each))
      ? { ...each, severity: "warning" }
      : each,
  );
}

function isIn(
  entries: readonly Entry[],
  codes: readonly ProblemCode[],
  { code, location }: Problem,
): boolean {
  return codes.includes(code) && entries.some(({ nodes }) => contains(nodes[0].location, location));
}
