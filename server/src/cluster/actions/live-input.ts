/** What the controller would give a definition's status blocks, were it to look at a component now. */
import { isObject, type Json, listAt, stringAt } from "../../base/json";
import type { LiveInput } from "../../features/live-status";
import type { LiveUse } from "../../protocol";
import { hubCluster } from "../../vela/application/placements";
import type { Definition, Resource } from "../../vela/model";
import { auxiliaryType } from "../../vela/render/metadata";
import { splitType } from "../../vela/revision";
import type { ClusterConnection } from "../connection";
import { isFailure } from "../failure";
import { inventoryOf, labelOf, type Member } from "../live/inventory";
import type { Look } from "../live/store";
import { RunningVersion } from "../live/version";
import { collectionPath } from "../paths";
import { velaApiVersion } from "../resources";
import { runOf, summarize } from "../summary";
import { followApplication } from "./follower";
import { membersOf } from "./pods";

/** Until the first look. */
export function pendingInput(use: LiveUse, context: string): LiveInput {
  const { application, component, kind, type } = use;
  const cluster = component.cluster && component.cluster !== hubCluster ? ` on ${component.cluster}` : "";
  const part = `${kind === "trait" ? `the trait ${type} of ` : ""}the component ${component.name}${cluster}`;
  const origin = `${part},\nin the Application ${application.namespace}/${application.name},\nin the context ${context}`;
  return { kind, name: splitType(type).name, origin, trouble: "Waiting for the cluster." };
}

export function readInput(use: LiveUse, reader: Look): Pick<LiveInput, "context" | "properties" | "trouble"> {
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
  const members = membersOf(use.component, current).flatMap((each) =>
    each.managed ? [each, each.managed] : [each],
  );
  const workload = use.kind === "component" ? members.find(({ isWorkload }) => isWorkload) : undefined;
  const replicaOf = (member?: Member): string | undefined =>
    labelOf(member?.object, "app.oam.dev/replicaKey");
  const outputs = members.filter((each) =>
    use.kind === "component"
      ? each.trait === auxiliaryType && replicaOf(each) === replicaOf(workload)
      : each.trait === name || (each.trait?.startsWith(`${name}-v`) && part.type.includes("@")),
  );
  const failure = trouble ?? members.find((each) => each.failure)?.failure?.message;
  if (use.kind === "component" && workload?.object === undefined)
    return { trouble: failure ?? `The workload of ${use.component.name} does not exist.` };

  const byKey = outputs.flatMap(({ object }) =>
    object ? [[labelOf(object, "trait.oam.dev/resource") ?? "", object] as const] : [],
  );
  const context = {
    name: use.component.name,
    appName: use.application.name,
    appRevision: stringAt(application.status, "latestRevision", "name") ?? "",
    ...(workload?.object && { output: workload.object }),
    ...(byKey.length > 0 && { outputs: Object.fromEntries(byKey) }),
    parameter: part.properties ?? null,
  };
  return { context, properties: part.properties, trouble: failure };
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
