/** Paths in the API, made of names that users and clusters choose. */
import { hubCluster } from "../vela/application/placements";
import { ClusterError } from "./failure";

export function collectionPath(apiVersion: string, plural: string, namespace?: string): string {
  const scope = namespace === undefined ? "" : `/namespaces/${segment(namespace, "namespace")}`;
  return `${groupPath(apiVersion)}${scope}/${segment(plural, "resource type")}`;
}

export function objectPath(
  apiVersion: string,
  plural: string,
  namespace: string | undefined,
  name: string,
): string {
  return `${collectionPath(apiVersion, plural, namespace)}/${segment(name, "name")}`;
}

/** What goes before a path to reach that cluster. */
export function gatewayPath(cluster: string | undefined): string {
  if (!cluster || cluster === hubCluster) return "";
  return `/apis/cluster.core.oam.dev/v1alpha1/clustergateways/${segment(cluster, "cluster")}/proxy`;
}

export function groupPath(apiVersion: string): string {
  const slash = apiVersion.indexOf("/");
  if (slash < 0) return `/api/${segment(apiVersion, "apiVersion")}`;
  const [group, version] = [apiVersion.slice(0, slash), apiVersion.slice(slash + 1)];
  return `/apis/${segment(group, "API group")}/${segment(version, "API version")}`;
}

/** Escaping is not enough for dots and slashes, which servers and proxies resolve after unescaping. */
export function segment(text: string, what: string): string {
  if (text === "") throw new ClusterError("refused", `The ${what} is missing.`);
  if (/^\.\.?$|[/%]/.test(text)) throw new ClusterError("refused", `"${text}" is not a valid ${what}.`);
  return encodeURIComponent(text);
}
