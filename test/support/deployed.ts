/** The objects of an Application `shop` as a controller leaves them, for tests that have none. */
import { statusOf, type TestCluster } from "./cluster";

export const webDefinition = {
  apiVersion: "core.oam.dev/v1beta1",
  kind: "ComponentDefinition",
  metadata: { name: "web", namespace: "vela-system" },
  spec: {
    workload: { type: "deployments.apps" },
    schematic: { cue: { template: "output: {}" } },
    status: {
      details: "ready: *context.output.status.readyReplicas | 0",
      healthPolicy: "isHealth: context.status.details.ready >= parameter.replicas",
      customStatus: 'message: "\\(context.status.details.ready) of \\(parameter.replicas)"',
    },
  },
};

export function labelsOf(application: string, more = {}) {
  return {
    "app.oam.dev/name": application,
    "app.oam.dev/namespace": "default",
    "app.oam.dev/component": "web",
    "app.oam.dev/appRevision": `${application}-v1`,
    "app.oam.dev/resourceType": "WORKLOAD",
    ...more,
  };
}

export function deployment(readyReplicas: number, name = "web", labels: object = labelsOf("shop")) {
  const pod = { metadata: { labels: { app: name } }, spec: { containers: [{ name, image: "shop" }] } };
  return {
    apiVersion: "apps/v1",
    kind: "Deployment",
    metadata: { name, namespace: "default", labels },
    spec: { replicas: 1, selector: { matchLabels: { app: name } }, template: pod },
    status: {
      observedGeneration: 1,
      replicas: 1,
      updatedReplicas: 1,
      readyReplicas,
      availableReplicas: readyReplicas,
    },
  };
}

export function reference({ apiVersion, kind, metadata: { name, namespace } }, cluster = "") {
  return { apiVersion, kind, name, namespace, cluster };
}

/** Its workflow has succeeded, and the controller has found it healthy on each cluster that it applied to. */
export function running(appliedResources: { cluster: string }[], name = "shop", spec = {}) {
  const clusters = [...new Set(appliedResources.map(({ cluster }) => cluster))];
  const services = clusters.map((cluster) => ({
    name: "web",
    namespace: "default",
    cluster,
    healthy: true,
    message: "1 of 1",
  }));
  const status = statusOf(`${name}-v1`, services);
  return {
    apiVersion: "core.oam.dev/v1beta1",
    kind: "Application",
    metadata: { name, namespace: "default" },
    spec: { components: [{ name: "web", type: "web", properties: { replicas: 1 } }], ...spec },
    status: { ...status, services, appliedResources },
  };
}

/** Creates an object as it is given, status and all. Gives its path. */
export async function create(cluster: TestCluster, manifest) {
  const { status, ...object } = manifest;
  const { apiVersion, kind, metadata } = object;
  const scope = metadata.namespace ? `/namespaces/${metadata.namespace}` : "";
  const collection = `/${apiVersion === "v1" ? "api" : "apis"}/${apiVersion}${scope}/${kind.toLowerCase()}s`;
  await cluster.api("POST", collection, object);
  const path = `${collection}/${metadata.name}`;
  if (status) await cluster.api("PATCH", `${path}/status`, { status: { observedGeneration: 1, ...status } });
  return path;
}

/** An Application and its one Deployment of the same name, on each of these clusters. */
export async function deploy(
  hub: TestCluster,
  name: string,
  places: Record<string, TestCluster> = { "": hub },
) {
  const workload = deployment(1, name, labelsOf(name));
  for (const cluster of new Set(Object.values(places))) await create(cluster, workload);
  await create(
    hub,
    running(
      Object.keys(places).map((cluster) => reference(workload, cluster)),
      name,
    ),
  );
}

export function setReady(cluster: TestCluster, name: string, readyReplicas: number, namespace = "default") {
  const status = { readyReplicas, availableReplicas: readyReplicas };
  return cluster.api("PATCH", `/apis/apps/v1/namespaces/${namespace}/deployments/${name}/status`, { status });
}
