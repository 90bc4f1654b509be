/** An Application's health, as lines for a terminal. */
import { namedByPlace } from "../cluster/summary-components";
import type { ApplicationSummary, ComponentSummary, LiveName, StepSummary, Verdict } from "../protocol";
import type { Sighting } from "./watch";

export function describeSighting({ name, namespace, summary, stale }: Sighting): string {
  const lines = summary
    ? describe(summary)
    : [stale ? `${name}: unknown` : `There is no Application ${name} in ${namespace}. Waiting for one.`];
  if (stale) lines.splice(1, 0, `  Out of date; retrying. ${stale.message}`);
  // A cluster's text must not be able to steer the terminal.
  return lines.map((line) => line.replace(/\p{Cc}+/gu, " ")).join("\n");
}

function describe(summary: ApplicationSummary): string[] {
  const { name, revision, warning, undeployed, components, steps, oldRevisions, places } = summary;
  const isUnderWay = steps.some(({ health }) => health !== "healthy") && summary.revision !== undefined;
  const details = [
    ...[warning, summary.health === "undeployed" ? undefined : undeployed].flatMap((text) =>
      text ? [`Warning: ${text}`] : [],
    ),
    ...components.flatMap((component) =>
      describeComponent(
        component,
        places.length > 0 || components.some((each) => each !== component && each.name === component.name),
      ),
    ),
    ...(isUnderWay ? steps.flatMap(describeStep) : []),
    ...oldRevisions.map(
      ({ revision, resources }) => `Still there from ${revision}: ${namesOf(resources).join(", ")}`,
    ),
  ];
  // Where the components say it, the heading need not.
  const isRepeated = namedByPlace(components).some((each) =>
    summary.message?.startsWith(`${each.name}: ${each.message}`),
  );
  return [
    `${name}${revision ? ` (${revision})` : ""}: ${said({ ...summary, message: isRepeated ? undefined : summary.message })}`,
    ...details.map((line) => `  ${line}`),
  ];
}

/** Namesakes get their place. */
function namesOf(objects: readonly LiveName[]): string[] {
  return objects.map(({ kind, name, cluster, namespace }) => {
    const isAlone = objects.filter((each) => each.kind === kind && each.name === name).length === 1;
    return `${kind} ${name}${isAlone ? "" : ` in ${cluster}/${namespace}`}`;
  });
}

function describeComponent(component: ComponentSummary, showsCluster: boolean): string[] {
  const { name, cluster, namespace, details = {}, reasons, traits } = component;
  const ailing = traits.filter(({ health }) => health !== "healthy" && health !== "unknown");
  const more = [
    ...Object.entries(details).map(([key, text]) => `${key}: ${text}`),
    ...ailing.map((trait) => `trait ${trait.type}: ${said(trait)}`),
    ...reasons,
  ];
  const place = showsCluster && cluster ? ` in ${cluster}/${namespace}` : "";
  return [`${name}${place}: ${said(component)}`, ...more.map((line) => `  ${line}`)];
}

function describeStep(step: StepSummary): string[] {
  const line = `step ${step.name}: ${[step.phase ?? "not started", step.message].filter(Boolean).join(", ")}`;
  return [line, ...step.subSteps.flatMap(describeStep).map((each) => `  ${each}`)];
}

function said({ health, message, controller }: Verdict & { controller?: Verdict }): string {
  const text = [health, message].filter(Boolean).join(", ");
  return controller && controller.health !== health
    ? `${text} (the controller says ${controller.health})`
    : text;
}
