/** What the controller would give a definition's status blocks, were it to look at a component now. */
import { isObject, type Json, listAt, stringAt } from "../../base/json";
import { workloadOf } from "../../features/cases/sources";
import type { LiveInput } from "../../features/live-status";
import type { LiveUse } from "../../protocol";
import { hubCluster } from "../../vela/application/placements";
import type { Definition, Resource } from "../../vela/model";
import { splitType } from "../../vela/revision";
import type { ClusterConnection } from "../connection";
import { isFailure } from "../failure";
import { inventoryOf } from "../live/inventory";
import { objectHealth } from "../live/object-health";
import {
  componentInputs,
  type Inputs,
  statusContext,
  traitInputs,
  withManagedWorkloads,
} from "../live/status-context";
import type { Look } from "../live/store";
import { RunningVersion } from "../live/version";
import { collectionPath } from "../paths";
import { velaApiVersion } from "../resources";
import { runOf, summarize } from "../summary";
import { followApplication, Follower } from "./follower";
import { membersOf } from "./pods";

const patienceMs = 20_000;

/** Until the first look. */
export function pendingInput(use: LiveUse, context: string): LiveInput {
  const { application, component, kind, type } = use;
  const cluster = component.cluster && component.cluster !== hubCluster ? ` on ${component.cluster}` : "";
  const part = `${kind === "trait" ? `the trait ${type} of ` : ""}the component ${component.name}${cluster}`;
  const origin = `${part},\nin the Application ${application.namespace}/${application.name},\nin the context ${context}`;
  return { kind, name: splitType(type).name, origin, trouble: "Waiting for the cluster." };
}

export function readInput(use: LiveUse, reader: Look): Omit<LiveInput, "kind" | "name" | "origin"> {
  const { application, trouble } = followApplication(reader, use.application);
  if (application === undefined) return { trouble };
  const parts = new RunningVersion(application, reader).parts({
    ...use.component,
    health: "unknown",
    reasons: [],
    traits: [],
    resources: [],
  });
  const { name } = splitType(use.type);
  const part = (use.kind === "trait" ? parts?.traits : parts && [parts.component])?.find(
    ({ type }) => splitType(type).name === name,
  );
  if (part === undefined) return { trouble: `${use.component.name} no longer uses ${name}.` };

  const { current } = inventoryOf(application, runOf(application), reader);
  const members = withManagedWorkloads(membersOf(use.component, current));
  const inputs =
    use.kind === "trait" ? traitInputs(members, part.type) : mostTelling(componentInputs(members));
  const failure = trouble ?? reader.outage?.message ?? members.find((each) => each.failure)?.failure?.message;
  if (inputs === undefined)
    return { trouble: failure ?? `The workload of ${use.component.name} does not exist.` };

  const appRevision = stringAt(application.status, "latestRevision", "name") ?? "";
  const { context, missing } = statusContext(
    { name: use.component.name, appName: use.application.name, appRevision },
    inputs,
  );
  if (context === undefined) return { trouble: failure ?? `${missing}.` };
  const { properties } = part;
  return {
    context: { ...context, parameter: properties ?? null },
    properties,
    namespace: use.component.namespace || use.application.namespace,
    workload:
      parts && use.kind === "trait"
        ? workloadOf(parts.component, parts.traits.slice(0, parts.traits.indexOf(part)))
        : undefined,
    trouble: failure,
  };
}

/** One look, once the cluster has answered. */
export function readInputOnce(
  connection: ClusterConnection,
  use: LiveUse,
  context: string,
): Promise<LiveInput> {
  return new Promise((resolve) => {
    const end = (input: Partial<LiveInput>): void => {
      clearTimeout(deadline);
      resolve({ ...pendingInput(use, context), trouble: undefined, ...input });
      // The look that is under way must finish first.
      setImmediate(() => follower.dispose());
    };
    const look = (reader: Look): void => {
      const input = readInput(use, reader);
      if (!reader.isLoading) end(input);
    };
    const follower = new Follower(connection, use.application, look, (trouble) => end({ trouble }));
    const deadline = setTimeout(() => end({ trouble: "The cluster did not answer in time." }), patienceMs);
  });
}

/** As in the tree, a replica that ails speaks for all. */
function mostTelling(replicas: readonly Inputs[]): Inputs | undefined {
  const ails = ({ workload }: Inputs): boolean =>
    !workload?.object || objectHealth(workload.object).health !== "healthy";
  return replicas.find(ails) ?? replicas[0];
}

/** In all namespaces, or else in the context's own. */
export async function findUses(
  connection: ClusterConnection,
  definitions: readonly Definition[],
): Promise<LiveUse[]> {
  const list = async (namespace?: string): Promise<Json[]> =>
    listAt(
      (await connection.send({ path: collectionPath(velaApiVersion, "applications", namespace) })).body,
      "items",
    );
  const applications = await list().catch((error: unknown) => {
    if (!isFailure(error, "forbidden")) throw error;
    return list(connection.target.namespace);
  });
  return applications
    .filter(isObject)
    .flatMap(usesIn)
    .filter(({ kind, type }) =>
      definitions.some((each) => each.kind === kind && each.name === splitType(type).name),
    );
}

function usesIn(resource: Resource): LiveUse[] {
  const { uid, name, namespace, components } = summarize(resource);
  const application = { uid, name, namespace };
  return components.flatMap(({ name, cluster, namespace, type = "", traits }): LiveUse[] => {
    const written = listAt(resource.spec, "components").find((each) => stringAt(each, "name") === name);
    const traitTypes = [
      ...listAt(written, "traits").flatMap((each) => stringAt(each, "type") ?? []),
      ...traits.map((each) => each.type),
    ];
    const place = { application, component: { name, cluster, namespace } };
    return [
      { ...place, kind: "component", type },
      ...[...new Set(traitTypes)].map((type): LiveUse => ({ ...place, kind: "trait", type })),
    ];
  });
}
