/** The faults that do no harm while no step reaches them. */
import type { ProblemCode } from "../../base/codes";
import type { Problem } from "../../base/problem";
import type { Location } from "../../base/span";
import { listedPolicies } from "../../vela/application/deploy-step";
import type { Entry } from "../../vela/application/spec";
import { allSteps, isSwitchedOff } from "../../vela/application/workflow";
import type { YamlNode } from "../../yaml/node";
import { contains } from "../rules/application/rule";
import type { Subject } from "../rules/application/subject";

/** The webhook evaluates every component, but lets an incomplete value pass unless a trait needs it (`admission.ts`), and sends no object to Kubernetes. */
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
  { plan, workflow, components }: Subject,
  problems: readonly Problem[],
): readonly Problem[] {
  if (plan === undefined || workflow === undefined) return problems;
  const running = workflow.steps
    .filter((step) => !isSwitchedOff(step))
    .flatMap((step) => [step, ...step.subSteps.filter((each) => !isSwitchedOff(each))]);
  const listed = running.flatMap((step) => listedPolicies(step, plan.policies));
  const unlisted = plan.policies.filter((each) => each.type === "override" && !listed.includes(each));
  const leaves = allSteps(workflow).filter(({ generated, subSteps }) => !generated && subSteps.length === 0);
  // The controller decodes these two before it looks at any condition.
  const off = leaves.filter(
    (step) => !running.includes(step) && !["apply-component", "deploy"].includes(step.type),
  );
  const idle = [...off, ...(plan.isWhole ? unlisted : [])];
  const dormant = new Set([...idle, ...plan.unsent].map(({ nodes }) => nodes[0]));
  const live = [...components, ...plan.policies, ...leaves]
    .map(({ nodes }) => nodes[0])
    .filter((node) => !dormant.has(node));

  const isDormant = (each: Problem): boolean =>
    (isIn(plan.unsent, ofDeploying, each) || isIn(idle, ofRunning, each)) &&
    !live.some((node) => reaches(node, each.location));
  return problems.map((each) =>
    each.severity === "error" && isDormant(each) ? { ...each, severity: "warning" } : each,
  );
}

function isIn(
  entries: readonly Entry[],
  codes: readonly ProblemCode[],
  { code, location }: Problem,
): boolean {
  return codes.includes(code) && entries.some(({ nodes }) => contains(nodes[0].location, location));
}

/** An alias brings text from elsewhere. */
function reaches(node: YamlNode, location: Location): boolean {
  const inner =
    node.kind === "map" ? node.entries.map((entry) => entry.node) : node.kind === "list" ? node.items : [];
  return contains(node.location, location) || inner.some((each) => reaches(each, location));
}
