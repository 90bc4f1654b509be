import assert from "node:assert/strict";
import { mergedOver } from "../../server/src/base/json";
import { withDefaults } from "../../server/src/kubernetes/defaults";
import { smallWorkload, workloadKinds } from "../../server/src/kubernetes/workloads";
import { clusterSuite, type TestCluster } from "../support/cluster";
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
  {
    apiVersion: "v1",
    kind: "PersistentVolumeClaim",
    spec: { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } },
  },
];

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

  test("are those that a real API server fills in", async () => {
    for (const object of objects) {
      const named = { ...object, metadata: { name: "a" } };
      const real = JSON.parse(
        await cluster.kubectl(["create", "--dry-run=server", "-o", "json", "-f", "-"], named),
      );
      assert.deepEqual(comparable(withDefaults(object.kind, object.spec)), comparable(real.spec));
    }
  });
});
