/** The `parameter` and `context` that KubeVela appends to a template. */
import { isObject, type Json, type JsonObject, sortedEntries } from "../base/json";
import { mayReadContext } from "./reads";
import { publishVersionAnnotation } from "./revision";

/** JSON as Go writes a map that it decoded: keys sorted, and every number a float64. */
export function goJson(value: Json): string {
  if (Array.isArray(value)) return `[${value.map(goJson).join(",")}]`;
  if (isObject(value)) return joinFields(sortedEntries(value).map(([key, field]) => [key, goJson(field)]));
  if (Object.is(value, -0)) return "-0";
  return JSON.stringify(typeof value === "bigint" ? Number(value) : value);
}

/** A JSON object from values that are JSON text already, in the order given. */
export function joinFields(fields: readonly (readonly [string, string])[]): string {
  return `{${fields.map(([key, text]) => `${JSON.stringify(key)}:${text}`).join(",")}}`;
}

/** The JSON text of each field. Order inside a field can show in a rendered string, so it is fixed early. */
export type Context = Readonly<Record<string, string>>;

export function contextOf(fields: JsonObject): Context {
  return Object.fromEntries(Object.entries(fields).map(([key, value]) => [key, goJson(value)]));
}

export function contextLine(context: Context): string {
  return `context: ${joinFields(sortedEntries(context))}\n`;
}

export function parameterLine(properties: JsonObject | undefined): string {
  return `parameter: ${goJson(properties ?? {})}\n`;
}

/** Leaves out those of `fields` that none of the texts can see. */
export function withoutUnread(
  context: Context,
  fields: readonly string[],
  texts: readonly string[],
): Context {
  const isNeeded = (field: string): boolean =>
    !fields.includes(field) || texts.some((text) => mayReadContext(text, field));
  return Object.fromEntries(Object.entries(context).filter(([field]) => isNeeded(field)));
}

export interface ApplicationFacts {
  readonly name: string;
  readonly namespace: string;
  readonly labels: JsonObject;
  readonly annotations: JsonObject;
  /** Such as `shop-v2`; empty before the first deployment. */
  readonly revision: string;
}

/** Its revision, or else the one that its first deployment gets. */
export function deployedRevision({ name, revision }: ApplicationFacts): string {
  return revision || `${name}-v1`;
}

/** What every template sees. Where only a cluster knows a field, it is empty, as in `vela dry-run`. */
export function baseContext(application: ApplicationFacts, name: string): JsonObject {
  return {
    name,
    namespace: application.namespace,
    appName: application.name,
    appLabels: application.labels,
    appAnnotations: application.annotations,
    appRevision: application.revision,
    appRevisionNum: Number(/-v(\d+)$/.exec(application.revision)?.[1] ?? 0),
    workflowName: application.annotations["app.oam.dev/workflowName"] ?? "",
    publishVersion: application.annotations[publishVersionAnnotation] ?? "",
    revision: "",
    replicaKey: "",
    cluster: "",
    clusterVersion: { major: "", minor: 0, gitVersion: "", platform: "" },
  };
}

export const clusterOnlyFields = ["appRevision", "appRevisionNum", "revision", "cluster", "clusterVersion"];
