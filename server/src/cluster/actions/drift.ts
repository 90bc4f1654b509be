/** How the cluster's definitions, Policies and Workflow differ from those that a revision has recorded. */
import { type Json, objectAt, stringAt, stringifyJson, valueAt } from "../../base/json";
import { splitType } from "../../vela/revision";
import type { ClusterConnection } from "../connection";
import { isFailure } from "../failure";
import { objectPath } from "../paths";
import { readIfPresent } from "../read";
import { systemNamespace, velaApiVersion } from "../resources";
import type { Revision } from "../revisions";

interface Recorded {
  readonly apiVersion: string;
  readonly plural: string;
  readonly name: string;
  readonly resource: Json;
}

/** By `spec` field. A `workloadDefinitions` entry only comes along with a component's. */
const shelves = {
  componentDefinitions: velaApiVersion,
  traitDefinitions: velaApiVersion,
  policyDefinitions: velaApiVersion,
  workflowStepDefinitions: velaApiVersion,
  policies: "core.oam.dev/v1alpha1",
};

const drifts = ["Changed since", "No longer in the cluster", "Not readable by you"] as const;
type Drift = (typeof drifts)[number];

export async function describeDrift(
  connection: ClusterConnection,
  namespace: string,
  revision: Revision,
): Promise<string> {
  const recorded = recordedIn(revision);
  const verdicts = await Promise.all(recorded.map((each) => compare(connection, namespace, each)));
  const sentences = drifts.flatMap((verdict) => {
    const names = recorded.filter((_, index) => verdicts[index] === verdict).map(({ name }) => name);
    return names.length > 0 ? `${verdict}: ${names.join(", ")}.` : [];
  });
  return sentences.length === 0
    ? `It runs with today's definitions, which are the same as those that ${revision.name} recorded.`
    : `It runs with today's definitions, not with those that ${revision.name} recorded. ${sentences.join(" ")}`;
}

/** The names of the component definitions that have changed since. The controller never renews their record. */
export async function changedComponents(
  connection: ClusterConnection,
  namespace: string,
  revision: Revision,
): Promise<string[]> {
  const recorded = recordedIn(revision).filter(({ plural }) => plural === "componentdefinitions");
  const verdicts = await Promise.all(recorded.map((each) => compare(connection, namespace, each)));
  return recorded.filter((_, index) => verdicts[index] === "Changed since").map(({ name }) => name);
}

export function recordedIn({ resource: { spec } }: Revision): Recorded[] {
  const workflow = objectAt(spec, "workflow");
  const name = stringAt(spec, "application", "spec", "workflow", "ref");
  const types = typesIn(valueAt(spec, "application", "spec")).map(splitType);
  // A type that names its revision means the same today.
  const isPinned = (name: string): boolean =>
    types.some(
      (type) =>
        type.revision &&
        [type.name, `${type.name}@v${type.revision}`, `${type.name}-v${type.revision}`].includes(name),
    ) && !types.some((type) => !type.revision && type.name === name);
  return [
    ...Object.entries(shelves).flatMap(([shelf, apiVersion]) =>
      Object.entries(objectAt(spec, shelf) ?? {})
        .filter(([name]) => !isPinned(name))
        // A Policy's key starts with its namespace.
        .map(([key, resource]) => ({
          apiVersion,
          plural: shelf.toLowerCase(),
          name: key.replace(/^.*\//, ""),
          resource,
        })),
    ),
    ...(workflow && name
      ? [{ apiVersion: shelves.policies, plural: "workflows", name, resource: workflow }]
      : []),
  ];
}

export function typesIn(value: Json | undefined): string[] {
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, each]) =>
    key === "properties" ? [] : key === "type" && typeof each === "string" ? [each] : typesIn(each),
  );
}

async function compare(
  connection: ClusterConnection,
  namespace: string,
  { apiVersion, plural, name, resource }: Recorded,
): Promise<Drift | undefined> {
  try {
    for (const place of apiVersion === velaApiVersion ? [namespace, systemNamespace] : [namespace]) {
      const today = await readIfPresent(connection, objectPath(apiVersion, plural, place, name));
      if (today) return behaviourOf(today) === behaviourOf(resource) ? undefined : "Changed since";
    }
    return "No longer in the cluster";
  } catch (error) {
    if (isFailure(error, "forbidden")) return "Not readable by you";
    throw error;
  }
}

/** The controller's copy has its fields in another order, and has lost or gained empty ones. */
export function behaviourOf(resource: Json): string {
  const leaves = (value: Json | undefined, path: string): string[] =>
    typeof value === "object" && value !== null
      ? Object.entries(value).flatMap(([key, each]) => leaves(each, `${path}/${key}`))
      : value || (path.includes("/properties/") && value !== undefined)
        ? [`${path}=${stringifyJson(value)}`]
        : [];
  return ["spec", "type", "properties", "steps", "mode"]
    .flatMap((field) => leaves(valueAt(resource, field), `/${field}`))
    .sort()
    .join("\n");
}
