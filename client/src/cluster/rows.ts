/** What the tree says about an Application, apart from how VS Code draws it. */
import type { ApplicationSummary, ComponentSummary, Health, StepSummary } from "../../../server/src/protocol";

export interface Row {
  /** Unique among its siblings, and stable, so that a row stays open while its status changes. */
  readonly key: string;
  readonly kind: "application" | "component" | "trait" | "workflow" | "step" | "problem";
  readonly label: string;
  readonly description?: string;
  readonly health: Health;
  readonly tooltip: string;
  readonly children: readonly Row[];
}

export function applicationRow(application: ApplicationSummary): Row {
  const { uid, name, namespace, health, phase, revision, message, warning, components, steps } = application;
  return {
    key: uid,
    kind: "application",
    label: name,
    description: join(" · ", namespace, phase ?? message),
    health,
    tooltip: join(
      "\n",
      `Application ${namespace}/${name}: ${health}`,
      join(", ", phase, revision),
      message,
      warning,
    ),
    children: [
      ...problemRows("failure", "failed", health === "failed" ? message : undefined),
      ...problemRows("warning", "unhealthy", warning),
      ...components.map((component) => componentRow(component, namespace)),
      ...(steps.length > 0 ? [workflowRow(steps)] : []),
    ],
  };
}

function problemRows(key: string, health: Health, text: string | undefined): Row[] {
  if (text === undefined) return [];
  return [{ key, kind: "problem", label: text.replace(/\s+/g, " "), health, tooltip: text, children: [] }];
}

function componentRow(component: ComponentSummary, home: string): Row {
  const { name, type, cluster, namespace, environment, health, message, traits } = component;
  const away = [
    environment,
    cluster === "local" ? undefined : cluster,
    namespace === home ? undefined : namespace,
  ];
  const place = join("/", ...away);
  return {
    key: `component ${name} ${place}`,
    kind: "component",
    label: name,
    description: join(" · ", place, message, type),
    health,
    tooltip: join("\n", `Component ${name}: ${health}`, join(" in ", type, place), message),
    children: traits.map((trait, index) => ({
      key: String(index),
      kind: "trait",
      label: trait.type,
      description: trait.message,
      health: trait.health,
      tooltip: join("\n", `Trait ${trait.type}: ${trait.health}`, trait.message),
      children: [],
    })),
  };
}

const gravestFirst: Health[] = ["failed", "terminated", "unhealthy", "suspended", "progressing", "unknown"];

function workflowRow(steps: readonly StepSummary[]): Row {
  const isDone = (step: StepSummary): boolean => step.phase === "succeeded" || step.phase === "skipped";
  const open = steps.filter((step) => !isDone(step));
  const progress = `${steps.length - open.length} of ${steps.length} ${steps.length > 1 ? "steps" : "step"}`;
  return {
    key: "workflow",
    kind: "workflow",
    label: "Workflow",
    description: progress,
    health: gravestFirst.find((health) => open.some((step) => step.health === health)) ?? "healthy",
    tooltip: `Workflow: ${progress} done`,
    children: steps.map(stepRow),
  };
}

function stepRow({ name, type, phase = "not started", health, message, subSteps }: StepSummary): Row {
  return {
    key: name,
    kind: "step",
    label: name,
    description: join(" · ", phase, message),
    health,
    tooltip: join("\n", `Step ${name}: ${phase}`, type, message),
    children: subSteps.map(stepRow),
  };
}

function join(separator: string, ...parts: (string | undefined)[]): string {
  return parts.filter(Boolean).join(separator);
}
