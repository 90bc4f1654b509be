/** What a cluster adds to the meaning of a definition: its custom kinds, its packages and its KubeVela. */
import { isObject, type JsonObject, listAt, stringAt } from "../base/json";
import { parseVersion, type Version } from "../vela/version";
import type { ClusterFacts } from "../workspace/workspace";
import type { ClusterConnection } from "./connection";
import { isFailure } from "./failure";
import { collectionPath, systemNamespace } from "./resources";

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

/** What the user may not list, or the cluster does not have, counts as empty. */
export async function readFacts(connection: ClusterConnection, signal?: AbortSignal): Promise<ClusterFacts> {
  const list = (path: string, query: Record<string, string> = {}): Promise<JsonObject[] | undefined> =>
    listAll(connection, path, query, signal);

  /** Someone who may not look everywhere may still see KubeVela's own namespace. */
  async function listAnywhere(
    apiVersion: string,
    plural: string,
    query?: Record<string, string>,
  ): Promise<JsonObject[]> {
    const everywhere = await list(collectionPath(apiVersion, plural), query);
    return everywhere ?? (await list(collectionPath(apiVersion, plural, systemNamespace), query)) ?? [];
  }

  const [crds = [], packages, controllers] = await Promise.all([
    list(collectionPath("apiextensions.k8s.io/v1", "customresourcedefinitions")),
    listAnywhere("cue.oam.dev/v1alpha1", "packages"),
    listAnywhere("apps/v1", "deployments", controllerSelector),
  ]);
  return { crds, packages, version: controllers.map(versionOf).find((version) => version !== undefined) };
}

function versionOf(controller: JsonObject): Version | undefined {
  const image = stringAt(controller, "spec", "template", "spec", "containers", 0, "image") ?? "";
  return (
    parseVersion(stringAt(controller, "metadata", "labels", "app.kubernetes.io/version")) ??
    parseVersion(image.replace(/@.*/, "").split(":").at(-1))
  );
}
