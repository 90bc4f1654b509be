/** All that is wrong in an Application, a Policy or a Workflow. */
import { isDeepStrictEqual } from "node:util";
import type { ProblemCode } from "../../base/codes";
import { distinct, hasErrors, type Problem } from "../../base/problem";
import { wasStopped } from "../../cue/engine/evaluator";
import { checkSteps } from "../../vela/application/check-steps";
import { findDefinition, withOneOffer } from "../../vela/application/resolve";
import { entryOf, structureProblems } from "../../vela/application/spec";
import { internalPolicies, internalSteps } from "../../vela/built-in";
import type { Application, Referable, VelaFile } from "../../vela/model";
import { isHelmExpression } from "../../yaml/helm";
import type { Core } from "../core";
import { applyApplicationRules, type Cause } from "../rules/application";
import { contains } from "../rules/application/rule";
import { type Subject, subjectOf } from "../rules/application/subject";
import { admissionProblems } from "./admission";
import { decodable } from "./decodable";
import { withDormantAsWarnings } from "./dormant";
import { withFixes } from "./fixes";
import { intactPartOf } from "./intact";
import { objectProblems } from "./objects";
import { judgedByRendering, propertyProblems } from "./properties";
import { renderForFaults } from "./rendering";
import { stepObjectProblems } from "./step-objects";
import { misfits } from "./traits";
import { twinProblems } from "./twins";
import { unreadableOutputs } from "./unreadable-outputs";
import { unseenOverrides } from "./unseen-overrides";

export async function diagnoseApplication(
  core: Core,
  file: VelaFile,
  application: Application,
): Promise<Problem[]> {
  const { evaluator, environment } = core;
  if (hasErrors(application.form.problems)) {
    const intact = intactPartOf(file, application);
    const found =
      intact && (await diagnoseApplication(core, intact.file, intact.application)).filter(intact.isCertain);
    return distinct([...application.form.problems, ...(found ?? [])]);
  }
  const subject = subjectOf(file, application, environment);
  const isPlain = subject.policies.length === 0 && subject.workflow?.origin === "generated";
  const decoded = decodable(application);
  const {
    isPlanned,
    groups,
    placements,
    remains,
    problems: faults,
  } = await renderForFaults(core, decoded, {
    isPlain,
    needsPlan: true,
  });

  const rendered = judgedByRendering(subject, groups);
  const unrendered = subject.components.filter(({ name }) => !groups.some((group) => group.name === name));
  const steps = await checkSteps(evaluator, environment, decoded);
  const evaluated = [...faults, ...steps.problems];
  const problems = settle(
    subject,
    [
      // Rendering reports these itself, unless they were hidden from it.
      ...(decoded === application ? [] : structureProblems(application)),
      ...evaluated,
      ...steps.applied.flatMap((each) => stepObjectProblems(each, environment.kinds)),
      ...(isPlanned ? [] : typeProblems(subject)),
      ...(wasStopped(evaluated)
        ? []
        : await propertyProblems(core, subject, ({ node }) => rendered.has(node))),
      ...(await objectProblems(core, subject, application, groups, remains)),
      ...placements.flatMap((each) => twinProblems(each.groups)),
      ...groups.flatMap((each) => [
        ...unreadableOutputs(each),
        ...unseenOverrides(decoded, each, environment),
      ]),
    ],
    unrendered.flatMap((each) => [...misfits([each, ...each.traits], environment).values()].map(asCause)),
  );
  // With an error it is refused anyway, and what is missing may be that error.
  return hasErrors(problems) ? problems : [...problems, ...(await admissionProblems(core, subject, decoded))];
}

export async function diagnoseReferable(
  core: Core,
  file: VelaFile,
  referable: Referable,
): Promise<Problem[]> {
  const subject = subjectOf(file, referable, core.environment);
  if (
    file.problems.some(
      ({ severity, location }) => severity === "error" && contains(referable.node.location, location),
    )
  )
    return [];
  return settle(subject, [
    ...structureProblems(referable),
    ...typeProblems(subject),
    ...(await propertyProblems(core, subject, () => false)),
  ]);
}

/** A trait on the wrong workload may well fail. */
function asCause(misfit: Problem): Cause {
  return {
    ...misfit,
    causes: ({ code, location }) =>
      (code === "patch-conflict" || code === "evaluation-error") && contains(misfit.location, location),
  };
}

function typeProblems({ sites, environment }: Subject): Problem[] {
  return sites.flatMap(({ kind, node, isPatch }) => {
    const entry = entryOf(node);
    const needsNone =
      (kind === "policy" && internalPolicies.has(entry.type)) ||
      (kind === "workflow-step" && internalSteps.has(entry.type));
    return needsNone || (isPatch && entry.type === "")
      ? []
      : findDefinition(environment, kind, entry).problems;
  });
}

/** Joins the rules' findings with the engine's, so that one fault gives one message. */
function settle(
  subject: Subject,
  fromEngine: readonly Problem[],
  moreCauses: readonly Cause[] = [],
): Problem[] {
  const isWanted = (each: Problem): boolean => !subject.isPartial || !isOwedToRendering(subject, each);
  const effects = withDormantAsWarnings(subject, withOneOffer(distinct(fromEngine)).filter(isWanted));
  // A mere note gives way to what Kubernetes has to say of the same key.
  const causes = [...applyApplicationRules(subject), ...moreCauses]
    .filter(isWanted)
    .filter(
      ({ severity, location }) =>
        severity !== "info" || !effects.some((effect) => contains(location, effect.location)),
    );
  const follows = (cause: Cause, effect: Problem): boolean =>
    cause.severity !== "hint" &&
    (cause.causes?.(effect) ??
      (cause.severity === "error" && isDeepStrictEqual(cause.location, effect.location)));
  const raised = causes.map(({ messageIfRefused, ...cause }): Problem => {
    const isProven = effects.some((effect) => effect.severity === "error" && follows(cause, effect));
    return isProven ? { ...cause, severity: "error", message: messageIfRefused ?? cause.message } : cause;
  });
  const rest = effects.filter((effect) => !causes.some((cause) => follows(cause, effect)));
  return [...raised, ...rest.map((each) => withFixes(subject, each))];
}

const absences: readonly ProblemCode[] = ["unknown-name", "unknown-policy", "unknown-workflow"];

/** An addon may yet add components and policies. Helm may add anything, and a value that it writes can be anything. */
function isOwedToRendering(
  { source, isTemplated }: Subject,
  { code, location: { uri, span } }: Problem,
): boolean {
  if (absences.includes(code)) return true;
  if (!isTemplated || uri !== source.uri) return false;
  return (
    code === "missing-property" ||
    code === "unguarded-optional" ||
    isHelmExpression(source.text.slice(span.start, span.end))
  );
}
