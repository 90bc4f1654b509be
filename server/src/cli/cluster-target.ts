/** The cluster that a command talks to. */
import path from "node:path";
import { ClusterConnection } from "../cluster/connection";
import { ClusterError } from "../cluster/failure";
import { listContexts } from "../cluster/kubeconfig";
import { UsageError } from "./usage-error";

export interface ClusterOptions {
  kubeconfig?: string;
  context?: string;
  namespace?: string;
}

/** It contacts nothing yet. Without a usable kubeconfig it throws a `ClusterError`. */
export async function connectionFor({
  kubeconfig,
  context,
  namespace,
}: ClusterOptions): Promise<ClusterConnection> {
  const { targets, current, failure } = await listContexts(
    kubeconfig && path.resolve(kubeconfig),
    process.env,
  );
  if (failure)
    throw new ClusterError(failure.kind, `${failure.message} Set KUBECONFIG, or give --kubeconfig.`);
  const target = targets.find((each) => each.context === (context ?? current));
  const choices = `Give one of these with --context: ${targets.map((each) => each.context).join(", ")}.`;
  if (target === undefined && context !== undefined)
    throw new UsageError(`There is no context ${context}. ${choices}`);
  if (target === undefined)
    throw new ClusterError("kubeconfig", `The kubeconfig has no current context. ${choices}`);
  return new ClusterConnection({ ...target, namespace: namespace ?? target.namespace }, process.env);
}
