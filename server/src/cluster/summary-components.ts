import { isObject, type Json, listAt, objectAt, stringAt, valueAt } from "../base/json";
import { hideSecrets } from "../features/hide-secrets";
import type { ComponentSummary, Health, TraitSummary } from "../protocol";
import { splitType } from "../vela/revision";

/**
 * The spec's components, once for each place they run in, then those that a policy added.
 * `run` is the status, provided that it describes this spec.
 */
export function summarizeComponents(spec: Json | undefined, run: Json | undefined): ComponentSummary[] {
  const declared = listAt(spec, "components");
  const reports = listAt(run, "services");
  const services = withTextsOf(hideSecrets(reports, spec).value, reports);
  const notHealthy = isSettled(run) ? "unhealthy" : "progressing";

  return [...new Set([...declared, ...services].map(nameOf))].flatMap((name) => {
    const component = declared.find((each) => nameOf(each) === name);
    const places = services.filter((each) => nameOf(each) === name).sort(byPlace);
    return (places.length > 0 ? places : [undefined]).map((service): ComponentSummary => {
      const traits = summarizeTraits(component, service, notHealthy);
      // Older controllers leave traits out of a component's health.
      const ailing = traits.find((trait) => trait.health === "unhealthy");
      return {
        name,
        type: stringAt(component, "type"),
        cluster: service === undefined ? undefined : stringAt(service, "cluster") || "local",
        namespace: stringAt(service, "namespace"),
        environment: stringAt(service, "env") || undefined,
        health: ailing ? "unhealthy" : healthOf(service, notHealthy),
        message: stringAt(service, "message") || ailing?.message,
        details: detailsIn(service),
        reasons: [],
        traits,
        resources: [],
      };
    });
  });
}

/** A definition's status blocks write these texts, and can repeat a secret. What names a place or a trait stays. */
function withTextsOf(hidden: Json | undefined, reports: readonly Json[]): Json[] {
  return reports.map((report, index) => {
    const text = (field: string): Json => valueAt(hidden, index, field) ?? null;
    const traits = withTextsOf(text("traits"), listAt(report, "traits"));
    return isObject(report)
      ? { ...report, message: text("message"), details: text("details"), traits }
      : report;
  });
}

/** For messages: one that runs in several places has its place in its name. */
export function namedByPlace(components: readonly ComponentSummary[]): ComponentSummary[] {
  return components.map((component) => {
    const { name, cluster, namespace } = component;
    const isAlone = !components.some((each) => each !== component && each.name === name);
    const place = [cluster, namespace].filter(Boolean).join("/");
    return isAlone ? component : { ...component, name: `${name} in ${place}` };
  });
}

/** While the workflow runs, what is not healthy yet is no cause for alarm. */
export function isSettled(run: Json | undefined): boolean {
  return valueAt(run, "workflow", "finished") === true || hasSucceeded(run);
}

/** Only an Application whose workflow has succeeded is in one of these phases. */
export function hasSucceeded(run: Json | undefined): boolean {
  return ["running", "unhealthy"].includes(stringAt(run, "status") ?? "");
}

/** In the spec's order, because the controller's changes from one write to the next. */
function summarizeTraits(
  component: Json | undefined,
  service: Json | undefined,
  notHealthy: Health,
): TraitSummary[] {
  const reports = [...listAt(service, "traits")];
  const summarize = (type: string, report: Json | undefined): TraitSummary => ({
    type,
    health: valueAt(report, "pending") === true ? "progressing" : healthOf(report, notHealthy),
    message: stringAt(report, "message") || undefined,
    details: detailsIn(report),
  });
  const declared = listAt(component, "traits").map((trait) => {
    const index = reports.findIndex((report) => unversioned(report) === unversioned(trait));
    return summarize(typeOf(trait), index < 0 ? undefined : reports.splice(index, 1)[0]);
  });
  const added = reports.map((report) => summarize(typeOf(report), report));
  return [...declared, ...added.sort((a, b) => a.type.localeCompare(b.type))];
}

function detailsIn(report: Json | undefined): Record<string, string> | undefined {
  const keys = Object.keys(objectAt(report, "details") ?? {});
  return keys.length > 0
    ? Object.fromEntries(keys.map((key) => [key, stringAt(report, "details", key) ?? ""]))
    : undefined;
}

function healthOf(report: Json | undefined, notHealthy: Health): Health {
  if (report === undefined) return "unknown";
  return valueAt(report, "healthy") === true ? "healthy" : notHealthy;
}

function byPlace(a: Json, b: Json): number {
  const place = (service: Json): string =>
    ["env", "cluster", "namespace"].map((key) => stringAt(service, key)).join();
  return place(a).localeCompare(place(b));
}

function nameOf(entry: Json): string {
  return stringAt(entry, "name") ?? "";
}

function typeOf(trait: Json): string {
  return stringAt(trait, "type") ?? "";
}

function unversioned(trait: Json): string {
  return splitType(typeOf(trait)).name;
}
