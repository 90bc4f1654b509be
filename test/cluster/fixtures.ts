import { writeFileSync } from "node:fs";
import path from "node:path";
import { ClusterConnection } from "../../server/src/cluster/connection";
import { TestCluster } from "../support/cluster";

/** Starts a cluster before the calling suite, and stops it after. */
export function useCluster(started: (cluster: TestCluster) => void, options?: { kubeVela: boolean }) {
  let cluster: TestCluster | undefined;
  suiteSetup(async function () {
    this.timeout(180_000);
    cluster = await TestCluster.start(options);
    started(cluster);
  });
  suiteTeardown(() => cluster?.stop());
}

export function connect(cluster: TestCluster, context = "test", namespace = "default") {
  return new ClusterConnection({ context, namespace, server: cluster.server }, cluster.env);
}

/** A connection through a context of its own, with this `user` entry. */
export function connectAs(cluster: TestCluster, user: object) {
  const file = path.join(cluster.home, "other-user");
  const contexts = [{ name: "other", context: { cluster: "test", user: "other" } }];
  writeFileSync(file, JSON.stringify({ contexts, users: [{ name: "other", user }] }));
  const env = { ...cluster.env, KUBECONFIG: [file, cluster.kubeconfig].join(path.delimiter) };
  return new ClusterConnection({ context: "other", namespace: "default", server: cluster.server }, env);
}

export function application(name: string, { image = "shop:1", spec = {}, metadata = {} } = {}) {
  return {
    apiVersion: "core.oam.dev/v1beta1",
    kind: "Application",
    metadata: { name, ...metadata },
    spec: { components: [{ name: "web", type: "webservice", properties: { image } }], ...spec },
  };
}
