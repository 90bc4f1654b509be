/** The words for a summary's parts, which the tree, the panel and the marks in a file share. */
import type {
  ApplicationSummary,
  ComponentSummary,
  Health,
  PlaceSummary,
  ResourceSummary,
  StepSummary,
  TraitSummary,
  Verdict,
} from "../../../server/src/protocol";
import { byGravity } from "./looks";

/** All that there is to say of one part. */
export interface Account {
  readonly title: string;
  readonly lines: string[];
}

export function join(separator: string, ...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join(separator);
}

export function oneLine(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

export function textOf({ title, lines }: Account): string {
  return join("\n", title, ...lines);
}

export function controllerSays({ health, message }: Verdict): string {
  return `The controller says ${join(": ", health, message)}`;
}

export function placeName({
  cluster,
  environment,
}: Pick<ComponentSummary, "cluster" | "environment">): string {
  return environment ? `${environment} on ${cluster}` : (cluster ?? "");
}

/** The components of each place, and last those that are in none. On the hub alone, that is all. */
export function byPlace({ places, components }: ApplicationSummary): {
  place?: PlaceSummary;
  components: ComponentSummary[];
}[] {
  const placeOf = (component: ComponentSummary): PlaceSummary | undefined =>
    places.find((place) => placeName(place) === placeName(component));
  return [...places, undefined].map((place) => ({
    place,
    components: components.filter((component) => placeOf(component) === place),
  }));
}

/** Empty for the Application's own. */
export function foreignNamespace({ namespace }: { namespace?: string }, home: ApplicationSummary): string {
  return namespace && namespace !== home.namespace ? `in ${namespace}` : "";
}

export function workflowProgress(steps: readonly StepSummary[]): {
  done: number;
  text: string;
  health: Health;
} {
  const open = steps.filter(({ phase }) => phase !== "succeeded" && phase !== "skipped");
  const skipped = steps.filter(({ phase }) => phase === "skipped").length;
  const succeeded = steps.length - open.length - skipped;
  const count = `${succeeded} of ${steps.length} ${steps.length > 1 ? "steps" : "step"}`;
  const text = join(", ", count, skipped > 0 && `${skipped} skipped`);
  // The steps after one that fails are skipped too, and that is no progress.
  const done = open.length === 0 ? steps.length : succeeded;
  return { done, text, health: byGravity(open)[0]?.health ?? "healthy" };
}

export function allSteps(steps: readonly StepSummary[]): StepSummary[] {
  return steps.flatMap((step) => [step, ...allSteps(step.subSteps)]);
}

export function phaseOf({ phase, health }: StepSummary): string {
  if (health === "terminated" || health === "suspended") return health;
  return phase === "failed" && health === "unhealthy" ? "retrying" : (phase ?? "not started");
}

/** What is amiss besides the health. */
export function warningsOf({
  warning,
  undeployed,
  message,
  places,
  resources,
}: ApplicationSummary): string[] {
  const cutOff = [...places, ...resources]
    .filter(({ health }) => health === "unreachable")
    .map((part) => part.message ?? `The cluster ${part.cluster} is unreachable.`);
  return [...new Set(present(warning, undeployed, ...cutOff))].filter((text) => text !== message);
}

export function applicationAccount(application: ApplicationSummary): Account {
  const { namespace, name, health, message, controller, phase, revision } = application;
  return {
    title: `Application ${namespace}/${name}: ${health}`,
    lines: present(
      message,
      controller && controllerSays(controller),
      ...warningsOf(application),
      join(", ", revision && `Revision ${revision}`, phase && `phase ${phase}`),
    ),
  };
}

export function placeAccount(place: PlaceSummary): Account {
  const title = `${place.environment ? "Environment" : "Cluster"} ${placeName(place)}: ${place.health}`;
  return { title, lines: present(place.message) };
}

export function componentAccount(component: ComponentSummary): Account {
  const { name, type, health, namespace, warning, reasons } = component;
  const where = join(" / ", placeName(component), namespace);
  return {
    title: `Component ${name}: ${health}`,
    lines: present(warning, ...findings(component, reasons), join(" in ", type, where)),
  };
}

export function traitAccount(trait: TraitSummary): Account {
  return { title: `Trait ${trait.type}: ${trait.health}`, lines: findings(trait) };
}

export function resourceAccount(resource: ResourceSummary): Account {
  const { kind, name, health, message, trait, cluster, namespace } = resource;
  return {
    title: `${kind} ${name}: ${health}`,
    lines: present(message, trait && `Made by the trait ${trait}`, `In ${join(" / ", cluster, namespace)}`),
  };
}

export function stepAccount(step: StepSummary): Account {
  return { title: `Step ${step.name}: ${phaseOf(step)}`, lines: present(step.message, step.type) };
}

export function oldRevisionAccount(revision: string): Account {
  return {
    title: `Old revision ${revision}`,
    lines: ["An earlier version made these, and they still exist."],
  };
}

function findings(
  { message, controller, details = {} }: TraitSummary | ComponentSummary,
  reasons: string[] = [],
): string[] {
  const values = Object.entries(details).map(([key, value]) => `${key}: ${value}`);
  return present(message, ...reasons, controller && controllerSays(controller), ...values);
}

function present(...lines: (string | undefined)[]): string[] {
  return lines.filter((line): line is string => Boolean(line));
}

/** `web@v2` gives `web`. */
export function withoutRevision(type: string): string {
  return type.replace(/@.*/, "");
}
