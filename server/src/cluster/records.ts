/** The definitions, Policies and Workflow that a revision has recorded, and how the cluster's differ from them. */
import { type Json, objectAt, stringAt, stringifyJson, valueAt } from "../base/json";
import type { ResourceName } from "../protocol";
import type { Resource } from "../vela/model";
import { splitType } from "../vela/revision";
import type { ClusterConnection } from "./connection";
import { isFailure } from "./failure";
import { objectPath } from "./paths";
import { readIfPresent } from "./read";
import { systemNamespace, velaApiVersion } from "./resources";
import type { Revision } from "./revisions";

export interface Recorded extends Pick<ResourceName, "kind" | "name"> {
  readonly resource: Json;
}

export type Drift = "changed" | "gone" | "hidden";

/** By `spec` field. A `workloadDefinitions` entry only comes along with a component's. */
const shelves = {
  componentDefinitions: "ComponentDefinition",
  traitDefinitions: "TraitDefinition",
  policyDefinitions: "PolicyDefinition",
  workflowStepDefinitions: "WorkflowStepDefinition",
  policies: "Policy",
};

export function recordedIn({ resource: { spec } }: Revision): Recorded[] {
  const workflow = objectAt(spec, "workflow");
  const name = stringAt(spec, "application", "spec", "workflow", "ref");
  const types = typesIn([valueAt(spec, "application", "spec") ?? {}, workflow ?? {}]).map(splitType);
  // A type that names its revision means the same today. Beside the bare type, either may be the one recorded.
  const isPinned = (name: string): boolean =>
    types.some(
      (type) =>
        type.revision &&
        [type.name, `${type.name}@v${type.revision}`, `${type.name}-v${type.revision}`].includes(name),
    );
  return [
    ...Object.entries(shelves).flatMap(([shelf, kind]) =>
      Object.entries(objectAt(spec, shelf) ?? {})
        .filter(([name]) => !isPinned(name))
        // A Policy's key starts with its namespace.
        .map(([key, resource]) => ({ kind, name: key.replace(/^.*\//, ""), resource })),
    ),
    ...(workflow && name ? [{ kind: "Workflow", name, resource: workflow }] : []),
  ];
}

export function recordOf(
  revision: Revision,
  { kind, name }: Pick<ResourceName, "kind" | "name">,
): Json | undefined {
  return recordedIn(revision).find((each) => each.kind === kind && each.name === name)?.resource;
}

export function typesIn(value: Json | undefined): string[] {
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, each]) =>
    key === "properties" ? [] : key === "type" && typeof each === "string" ? [each] : typesIn(each),
  );
}

/** Those that an Application in `namespace` would now find otherwise. */
export async function drifted(
  connection: ClusterConnection,
  namespace: string,
  records: readonly Recorded[],
): Promise<(Recorded & { drift: Drift })[]> {
  function today({ kind, name }: Recorded, place: string): Promise<Resource | undefined> {
    const apiVersion = kind.endsWith("Definition") ? velaApiVersion : "core.oam.dev/v1alpha1";
    const path = objectPath(
      apiVersion,
      kind === "Policy" ? "policies" : `${kind.toLowerCase()}s`,
      place,
      name,
    );
    return readIfPresent(connection, path);
  }

  async function driftOf(record: Recorded): Promise<Drift | undefined> {
    try {
      for (const place of record.kind.endsWith("Definition") ? [namespace, systemNamespace] : [namespace]) {
        const found = await today(record, place);
        if (found) return behaviourOf(found) === behaviourOf(record.resource) ? undefined : "changed";
      }
      return "gone";
    } catch (error) {
      if (isFailure(error, "forbidden")) return "hidden";
      throw error;
    }
  }

  const drifts = await Promise.all(records.map(driftOf));
  return records.flatMap((record, index) => (drifts[index] ? { ...record, drift: drifts[index] } : []));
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
