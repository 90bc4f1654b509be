/** What a cluster adds to the meaning of a definition: its custom kinds, its packages and its KubeVela. */
import { type JsonObject, stringAt } from "../base/json";
import { parseVersion, type Version } from "../vela/version";
import type { ClusterConnection } from "./connection";
import { collectionPath } from "./paths";
import { listAll } from "./read";
import { systemNamespace } from "./resources";

const controllerSelector = { labelSelector: "controller.oam.dev/name=vela-core" };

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
