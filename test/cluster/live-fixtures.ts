/** Applications and objects as a controller would leave them. */
import { ClusterConnection } from "../../server/src/cluster/connection";
import { statusOf, type TestCluster } from "../support/cluster";
import { application } from "./fixtures";

export const vela = "/apis/core.oam.dev/v1beta1/namespaces/default";
export const core = "/api/v1/namespaces/default";
export const apps = "/apis/apps/v1/namespaces/default";

export function connectThrough({ server, env }: { server: string; env: NodeJS.ProcessEnv }) {
  return new ClusterConnection({ context: "test", namespace: "default", server }, env);
}

export async function createApplication(
  cluster: TestCluster,
  name: string,
  status: object = {},
  options = {},
) {
  const { metadata } = await cluster.api("POST", `${vela}/applications`, application(name, options));
  await cluster.api("PATCH", `${vela}/applications/${name}/status`, {
    status: { observedGeneration: 1, ...status },
  });
  return { name, namespace: "default", uid: metadata.uid as string };
}

/** An Application whose component `web` has a Deployment of the Application's name, on each of `clusters`. */
export async function deploy(cluster: TestCluster, name: string, clusters = ["local"]) {
  const labels = {
    "app.oam.dev/name": name,
    "app.oam.dev/namespace": "default",
    "app.oam.dev/component": "web",
    "app.oam.dev/resourceType": "WORKLOAD",
  };
  const spec = {
    selector: { matchLabels: { run: name } },
    template: {
      metadata: { labels: { run: name } },
      spec: { containers: [{ name: "main", image: "shop" }] },
    },
  };
  const deployment = await cluster.api("POST", `${apps}/deployments`, { metadata: { name, labels }, spec });
  const set = await cluster.api("POST", `${apps}/replicasets`, { metadata: ownedBy(deployment, name), spec });
  const appliedResources = clusters.map((cluster) => ({
    cluster,
    apiVersion: "apps/v1",
    kind: "Deployment",
    namespace: "default",
    name,
  }));
  const services = clusters.map((cluster) => ({ name: "web", healthy: true, cluster, namespace: "default" }));
  const identity = await createApplication(cluster, name, {
    ...statusOf(`${name}-v1`, services),
    appliedResources,
  });

  function ownedBy({ apiVersion, kind, metadata: owner }, child: string) {
    return {
      name: child,
      labels: { run: name },
      ownerReferences: [{ apiVersion, kind, name: owner.name, uid: owner.uid }],
    };
  }

  /** Unless it is `owned`, it only has the labels. */
  function addPod(pod: string, { containers = ["main"], owned = true } = {}) {
    const metadata = { ...ownedBy(set, pod), ...(!owned && { ownerReferences: [] }) };
    return cluster.api("POST", `${core}/pods`, {
      metadata,
      spec: { containers: containers.map((name) => ({ name, image: "shop" })) },
    });
  }
  return { identity, addPod };
}
