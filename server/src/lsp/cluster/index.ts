/** The requests about a cluster. */
import type { ClusterConnection } from "../../cluster/connection";
import { connectionPool } from "../../cluster/connection-pool";
import { FactsFollower } from "../../cluster/facts-follower";
import { listContexts } from "../../cluster/kubeconfig";
import { soleApplication } from "../../cluster/sole-application";
import { DefinitionCache } from "../../host/definition-cache";
import { type ClusterTarget, contextsRequest, soleApplicationRequest } from "../../protocol";
import type { Handlers, Shell } from "../shell";
import { registerActions } from "./actions";
import { registerApply } from "./apply";
import { registerDiff } from "./diff";
import { registerHealth } from "./health";
import { registerImpact } from "./impact";
import { registerRemedies } from "./remedies";

export interface ClusterShell extends Shell {
  /** Requests for one target share a connection, and with it a login. */
  connect(target: ClusterTarget): ClusterConnection;
  readonly facts: FactsFollower;
}

export const clusterHandlers: Handlers = (shell) => {
  const cache = new DefinitionCache();
  const clusterShell: ClusterShell = {
    ...shell,
    connect: connectionPool(process.env),
    facts: new FactsFollower(
      (facts) => {
        shell.workspace.setCluster(facts);
        shell.changed();
      },
      (cluster, definitions, unread) => cache.storeCluster(cluster, definitions, unread),
    ),
  };

  shell.connection.onRequest(contextsRequest, ({ kubeconfig }) => listContexts(kubeconfig, process.env));
  shell.connection.onRequest(soleApplicationRequest, ({ target }) =>
    soleApplication(clusterShell.connect(target)),
  );
  registerApply(clusterShell);
  registerRemedies(clusterShell);
  registerDiff(clusterShell);
  registerHealth(clusterShell);
  registerActions(clusterShell);
  registerImpact(clusterShell);
  return {};
};
