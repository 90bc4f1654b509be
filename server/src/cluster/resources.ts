/** Where a resource belongs, and its path in the API. */
import { type Json, listAt, stringAt, valueAt } from "../base/json";
import type { ResourceName } from "../protocol";
import { systemNamespace } from "../vela/built-in";
import type { Resource } from "../vela/model";
import type { ClusterConnection } from "./connection";
import { ClusterError, isFailure, noKubeVela } from "./failure";
import { collectionPath, groupPath, segment } from "./paths";

const velaGroup = "core.oam.dev";
export const velaApiVersion = `${velaGroup}/v1beta1`;

export { systemNamespace };

export function nameOf(manifest: Resource, contextNamespace: string): ResourceName {
  const apiVersion = stringAt(manifest, "apiVersion") ?? "";
  const kind = stringAt(manifest, "kind") ?? "";
  const fallback = isVela(apiVersion) && kind.endsWith("Definition") ? systemNamespace : contextNamespace;
  const namespace = stringAt(manifest, "metadata", "namespace") || fallback;
  return { apiVersion, kind, name: stringAt(manifest, "metadata", "name") ?? "", namespace };
}

export function isApplication({ apiVersion, kind }: ResourceName): boolean {
  return isVela(apiVersion) && kind === "Application";
}

/** Asks the server what it calls the resource's kind, and whether that kind has namespaces. */
export async function resourcePath(
  connection: ClusterConnection,
  resource: ResourceName & { cluster?: string },
): Promise<string> {
  const { apiVersion, kind, cluster } = resource;
  const name = segment(resource.name, "name");
  const served = (await discover(connection, apiVersion, cluster)).find(
    (type) => stringAt(type, "kind") === kind,
  );
  if (served !== undefined) {
    const namespace = valueAt(served, "namespaced") === true ? resource.namespace : undefined;
    return `${collectionPath(apiVersion, stringAt(served, "name") ?? "", namespace)}/${name}`;
  }
  const velaTypes = isVela(apiVersion) ? await discover(connection, velaApiVersion) : undefined;
  if (velaTypes?.length === 0) throw noKubeVela(connection.target);
  const advice = velaTypes?.some((type) => stringAt(type, "kind") === kind) ? ` Use ${velaApiVersion}.` : "";
  throw new ClusterError("refused", `${connection.target.context} has no ${kind} in ${apiVersion}.${advice}`);
}

/** The resource types of an API version, without their subresources. */
export async function discover(
  connection: ClusterConnection,
  apiVersion: string,
  cluster?: string,
): Promise<Json[]> {
  try {
    const { body } = await connection.send({ path: groupPath(apiVersion), cluster });
    return listAt(body, "resources").filter((type) => !stringAt(type, "name")?.includes("/"));
  } catch (error) {
    if (isFailure(error, "notFound")) return [];
    throw error;
  }
}

function isVela(apiVersion: string): boolean {
  return apiVersion.startsWith(`${velaGroup}/`);
}
