import { LRUCache } from "lru-cache";
import type { ClusterTarget } from "../protocol";
import { ClusterConnection } from "./connection";

/** Keeps the connections to the last few targets, and with them their logins. One that is dropped goes on serving those who hold it. */
export function connectionPool(env: NodeJS.ProcessEnv): (target: ClusterTarget) => ClusterConnection {
  const connections = new LRUCache<string, ClusterConnection>({ max: 8 });
  return (target) => {
    const key = JSON.stringify([target.context, target.server, target.namespace, target.kubeconfig || ""]);
    const connection = connections.get(key) ?? new ClusterConnection(target, env);
    connections.set(key, connection);
    return connection;
  };
}
