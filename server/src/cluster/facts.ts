/** What a cluster adds to the meaning of a definition: its custom kinds, its packages and its KubeVela. */
import { isObject, type JsonObject, listAt, stringAt } from "../base/json";
import { parseVersion, type Version } from "../vela/version";
import type { ClusterConnection } from "./connection";
import { isFailure } from "./failure";
import { collectionPath } from "./paths";
import { systemNamespace } from "./resources";

/** One CRD can be a megabyte. */
const pageSize = "50";

const controllerSelector = { labelSelector: "controller.oam.dev/name=vela-core" };

/** Nothing, if the user may not list the collection or the cluster does not have it. */
export async function listAll(
  connection: ClusterConnection,
  path: string,
  query: Record<string, string>,
  signal?: AbortSignal,
): Promise<JsonObject[] | undefined> {
  const items: JsonObject[] = [];
  try {
    let next = "";
    do {
      const { body } = await connection.send({
        path,
        query: { ...query, limit: pageSize, continue: next },
        signal,
      });
      items.push(...listAt(body, "items").filter(isObject));
      next = stringAt(body, "metadata", "continue") ?? "";
    } while (next !== "");
  } catch (error) {
    if (isFailure(error, "forbidden") || isFailure(error, "notFound")) return undefined;
    throw error;
  }
  return items;
}

/** Here and below, what the user may not list, or the cluster does not have, counts as empty. */
export async function readCrds(connection: ClusterConnection, signal?: AbortSignal): Promise<JsonObject[]> {
  const path = collectionPath("apiextensions.k8s.io/v1", "customresourcedefinitions");
  return (await listAll(connection, path, {}, signal)) ?? [];
}

export function readPackages(connection: ClusterConnection, signal?: AbortSignal): Promise<JsonObject[]> {
  return listAnywhere(connection, ["cue.oam.dev/v1alpha1", "packages"], {}, signal);
}

export async function readVersion(
  connection: ClusterConnection,
  signal?: AbortSignal,
): Promise<Version | undefined> {
  const controllers = await listAnywhere(connection, ["apps/v1", "deployments"], controllerSelector, signal);
  return controllers.map(versionOf).find((version) => version !== undefined);
}

/** Someone who may not look everywhere may still see KubeVela's own namespace. */
async function listAnywhere(
  connection: ClusterConnection,
  [apiVersion, plural]: [string, string],
  query: Record<string, string>,
  signal?: AbortSignal,
): Promise<JsonObject[]> {
  const listIn = (namespace?: string): Promise<JsonObject[] | undefined> =>
    listAll(connection, collectionPath(apiVersion, plural, namespace), query, signal);
  return (await listIn()) ?? (await listIn(systemNamespace)) ?? [];
}

function versionOf(controller: JsonObject): Version | undefined {
  const image = stringAt(controller, "spec", "template", "spec", "containers", 0, "image") ?? "";
  return (
    parseVersion(stringAt(controller, "metadata", "labels", "app.kubernetes.io/version")) ??
    parseVersion(image.replace(/@.*/, "").split(":").at(-1))
  );
}
