/** A kubeconfig can name programs to run, so send none of these in an untrusted workspace. */
import { RequestType } from "vscode-languageserver-protocol";

/**
 * Where a click goes. The client keeps the one it shows and sends it with each request. The server never
 * consults kubectl's current context for it, and refuses if the context has come to name another server.
 */
export interface ClusterTarget {
  /** As in `ContextsParams`. */
  kubeconfig?: string;
  context: string;
  server: string;
  namespace: string;
}

export type ClusterFailureKind =
  | "kubeconfig"
  | "credentials"
  | "forbidden"
  | "unreachable"
  | "timeout"
  | "busy"
  | "noKubeVela"
  | "noNamespace"
  | "notFound"
  | "expired"
  | "conflict"
  | "refused";

export interface ClusterFailure {
  kind: ClusterFailureKind;
  /** Plain text, which may quote the cluster. */
  message: string;
}

export interface ContextsParams {
  /** A list of files that replaces the variable `KUBECONFIG`. Never take it from a workspace's settings. */
  kubeconfig?: string;
}

export interface Contexts {
  /** The files looked for, whether or not they exist. */
  files: string[];
  targets: ClusterTarget[];
  /** kubectl's current context. */
  current?: string;
  /** Why there are no targets. */
  failure?: ClusterFailure;
}

/** Reads the kubeconfig. It runs no program and contacts nothing. */
export const contextsRequest = new RequestType<ContextsParams, Contexts, void>("kubevela/cluster/contexts");

export interface ResourceName {
  apiVersion: string;
  kind: string;
  name: string;
  namespace: string;
}

/** An object on the hub, or on a cluster behind its gateway. A kind without namespaces has an empty one. */
export interface LiveName extends ResourceName {
  /** `local` for the hub. */
  cluster: string;
}

export interface ApplicationName {
  namespace: string;
  name: string;
}
