/** The faults that do no harm while no step deploys their component. */
import type { ProblemCode } from "../../base/codes";
import type { Problem } from "../../base/problem";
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

export function softenedIfDormant({ plan }: Subject, problem: Problem): Problem {
  const { severity, code, location } = problem;
  if (plan === undefined || severity !== "error" || !ofDeploying.includes(code)) return problem;
  const isDormant = plan.unsent.some(({ nodes }) => contains(nodes[0].location, location));
  return isDormant ? { ...problem, severity: "warning" } : problem;
}
