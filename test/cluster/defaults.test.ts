import assert from "node:assert/strict";
import { type JsonObject, type JsonPath, listAt, mergedOver, valueAt } from "../../server/src/base/json";
import { withDefaults } from "../../server/src/kubernetes/defaults";
import { inState } from "../../server/src/kubernetes/states";
import { withUnmodelled } from "../../server/src/kubernetes/unmodelled";
import { smallWorkload, workloadKinds } from "../../server/src/kubernetes/workloads";
import { clusterSuite, type TestCluster } from "../support/cluster";
import { projectOf } from "../support/core";
import { useCluster } from "./fixtures";

const container = {
  name: "a",
  image: "a:1",
  ports: [{ containerPort: 80 }],
  readinessProbe: { httpGet: { port: 80 } },
};

const workload = (kind: string, spec = {}, image = container.image) =>
  mergedOver(
    smallWorkload(
      workloadKinds.find((each) => each.kind === kind),
      { ...container, image },
      { a: "b" },
    ),
    { spec },
  );
const service = (spec: object) => ({
  apiVersion: "v1",
  kind: "Service",
  spec: { selector: { a: "b" }, ...spec },
});
const digest = `@sha256:${"0".repeat(64)}`;

const objects = [
  ...["Deployment", "StatefulSet", "DaemonSet", "Job", "CronJob"].map((kind) => workload(kind)),
  ...["a", "a:latest", "host:5000/a", "host:5000/a:1", `a${digest}`, `a:latest${digest}`].map((image) =>
    workload("Deployment", {}, image),
  ),
  workload("Deployment", { replicas: null, strategy: { type: "Recreate" } }),
  workload("Deployment", { strategy: { rollingUpdate: { maxSurge: 1 } } }),
  workload("StatefulSet", { updateStrategy: { type: "RollingUpdate" } }),
  workload("DaemonSet", { updateStrategy: { type: "OnDelete" } }),
  workload("Job", { parallelism: 2 }),
  ...["ClusterIP", "NodePort", "LoadBalancer"].map((type) => service({ type, ports: [{ port: 80 }] })),
  service({ type: "ExternalName", externalName: "example.com" }),
  service({ clusterIP: "None" }),
  service({ sessionAffinity: "ClientIP", ports: [{ port: 80 }] }),
  {
    apiVersion: "v1",
    kind: "PersistentVolumeClaim",
    spec: { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } },
  },
];

const of = (apiVersion: string, kind: string, rest = {}) => ({ apiVersion, kind, ...rest });
const pod = (resources: object) => of("v1", "Pod", { spec: { containers: [{ ...container, resources }] } });
const template = { metadata: { labels: { a: "b" } }, spec: { containers: [container] } };
const selector = { matchLabels: { a: "b" } };
const scaled = { maxReplicas: 3, scaleTargetRef: { apiVersion: "apps/v1", kind: "Deployment", name: "a" } };
const storage = { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } };

/** Their defaults are modelled in part, or not at all. */
const others = [
  pod({}),
  pod({ requests: { cpu: 0.5 } }),
  pod({ limits: { cpu: 1, memory: "1Gi" } }),
  workload("Deployment", {
    template: {
      spec: {
        containers: [
          { ...container, env: [{ name: "A", valueFrom: { fieldRef: { fieldPath: "metadata.name" } } }] },
        ],
        volumes: [{ name: "a", configMap: { name: "a" } }],
      },
    },
  }),
  workload("StatefulSet", { volumeClaimTemplates: [{ metadata: { name: "a" }, spec: storage }] }),
  service({ type: "LoadBalancer", externalTrafficPolicy: "Local", ports: [{ port: 80 }] }),
  of("v1", "ResourceQuota", { spec: { hard: { pods: 1 } } }),
  of("v1", "ConfigMap", { data: { a: "b" } }),
  of("v1", "Secret", { stringData: { a: "b" } }),
  of("v1", "Namespace"),
  of("v1", "ServiceAccount"),
  of("v1", "PodTemplate", { template }),
  of("v1", "ReplicationController", { spec: { template } }),
  of("v1", "PersistentVolume", {
    spec: { accessModes: ["ReadWriteOnce"], capacity: { storage: 1 }, hostPath: { path: "/a" } },
  }),
  of("apps/v1", "ReplicaSet", { spec: { selector, template } }),
  of("autoscaling/v1", "HorizontalPodAutoscaler", { spec: scaled }),
  of("autoscaling/v2", "HorizontalPodAutoscaler", { spec: scaled }),
  of("policy/v1", "PodDisruptionBudget", { spec: { minAvailable: 1, selector } }),
  of("networking.k8s.io/v1", "NetworkPolicy", { spec: { podSelector: {} } }),
  of("networking.k8s.io/v1", "Ingress", { spec: { rules: [{ host: "example.com" }] } }),
  of("rbac.authorization.k8s.io/v1", "Role"),
  of("scheduling.k8s.io/v1", "PriorityClass", { value: 5 }),
  of("storage.k8s.io/v1", "StorageClass", { provisioner: "a" }),
  of("apiextensions.k8s.io/v1", "CustomResourceDefinition", {
    metadata: { name: "notes.example.com" },
    spec: {
      group: "example.com",
      scope: "Cluster",
      names: { kind: "Note", plural: "notes" },
      versions: [
        { name: "v1", served: true, storage: true, schema: { openAPIV3Schema: { type: "object" } } },
      ],
    },
  }),
];

function pathsIn(value: unknown, path: JsonPath = []): JsonPath[] {
  if (value === null || value === undefined) return [];
  const inner = typeof value === "object" ? Object.entries(value) : [];
  return [
    path,
    ...inner.flatMap(([key, each]) => pathsIn(each, [...path, Array.isArray(value) ? Number(key) : key])),
  ];
}

/** Without the values that each cluster picks anew, and a Job's labels, which have its uid. */
function comparable(spec: object) {
  const isPicked = (key, value) =>
    key === "nodePort" || (typeof value === "string" && value.startsWith("10."));
  const plain = (key, value) =>
    /^(selector|labels)$/.test(key) ? undefined : isPicked(key, value) ? "picked" : value;
  return JSON.parse(JSON.stringify(spec, plain));
}

clusterSuite("the defaults of sample objects", () => {
  let cluster: TestCluster;
  useCluster((started) => (cluster = started));

  const { kinds } = projectOf({ "a.cue": "" }).workspace;
  const named = (object: object) => mergedOver({ metadata: { name: "a" } }, object as JsonObject);
  const created = async (object: object) =>
    JSON.parse(await cluster.kubectl(["create", "--dry-run=server", "-o", "json", "-f", "-"], object));

  // The API server admits no pod without it, and no controller runs here to make it.
  suiteSetup(() =>
    cluster.kubectl(["apply", "-f", "-"], of("v1", "ServiceAccount", { metadata: { name: "default" } })),
  );

  test("are those that a real API server fills in", async () => {
    for (const object of objects) {
      const real = await created(named(object));
      assert.deepEqual(comparable(withDefaults(object.kind, object.spec)), comparable(real.spec));
    }
  });

  test("give a new object its real status, and rule out no field that it has", async () => {
    const plain = (status: unknown) =>
      JSON.parse(
        JSON.stringify({ status }, (key, value) => (key.endsWith("Time") ? "time" : (value ?? undefined))),
      );
    for (const object of [...objects, ...others].map(named)) {
      const real = await created(object);
      assert.deepEqual(plain(inState(object, "created", kinds).status), plain(real.status), real.kind);

      const paths = pathsIn(real);
      const names = [...new Set(paths.flat().filter((step) => typeof step === "string"))];
      const fuller = withUnmodelled(object, "created", kinds, { names, length: 8 });
      const lacking = paths.filter(
        (path) => typeof valueAt(fuller, ...path) !== typeof valueAt(real, ...path),
      );
      assert.deepEqual(
        lacking.map((path) => path.join(".")),
        [],
        real.kind,
      );
    }
  });

  test("write a quantity as the API server does", async () => {
    const containers = [0, 1, 0.5, 0.001, 1.1, 1500, 2000, 3e9, 1073741824].map((cpu, index) => ({
      name: `c${index}`,
      image: "a:1",
      resources: { limits: { cpu } },
    }));
    const object = named(workload("Deployment", { template: { spec: { containers } } }));
    const resources = (each) =>
      listAt(each, "spec", "template", "spec", "containers").map((one) => valueAt(one, "resources"));
    assert.deepEqual(resources(inState(object, "created", kinds)), resources(await created(object)));
  });
});
