import assert from "node:assert/strict";
import { formatPath, withValueAt } from "../../server/src/base/json";
import { nameOf, resourcePath } from "../../server/src/cluster/resources";
import { immutableChanges, immutableFields } from "../../server/src/kubernetes/immutable";
import { clusterSuite, type TestCluster } from "../support/cluster";
import { connect, useCluster } from "./fixtures";

const labels = { a: "1", b: "2" };
const containers = [{ name: "a", image: "a" }];
const workload = {
  spec: { selector: { matchLabels: { a: "1" } }, template: { metadata: { labels }, spec: { containers } } },
};
const reselected = { "spec.selector": { matchLabels: labels }, "spec.template.spec.containers.0.image": "b" };
const job = { template: { spec: { containers, restartPolicy: "Never" } } };
const claim = { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } };
const volume = (source: object) => ({
  spec: { accessModes: ["ReadWriteOnce"], capacity: { storage: "1Gi" }, ...source },
});
const roleRef = { apiGroup: "rbac.authorization.k8s.io", kind: "ClusterRole", name: "a" };
const nodeAffinity = {
  required: { nodeSelectorTerms: [{ matchExpressions: [{ key: "a", operator: "Exists" }] }] },
};

/** An object, and edits to try on it one at a time. Some of them are allowed. */
const cases: [string, string, object, Record<string, unknown>][] = [
  ["v1", "ConfigMap", { data: { a: "1" } }, { data: { a: "2" }, immutable: true }],
  ["v1", "ConfigMap", { immutable: true }, { data: { a: "2" }, binaryData: { a: "YQ==" }, immutable: false }],
  ["v1", "Secret", {}, { type: "example.com/a", data: { a: "YQ==" } }],
  ["v1", "Secret", { immutable: true }, { type: "Opaque", data: { a: "YQ==" }, immutable: false }],
  [
    "v1",
    "PersistentVolume",
    volume({ hostPath: { path: "/a" } }),
    { "spec.volumeMode": "Block", "spec.hostPath.path": "/b", "spec.capacity.storage": "2Gi" },
  ],
  [
    "v1",
    "PersistentVolume",
    volume({ csi: { driver: "a", volumeHandle: "a" } }),
    { "spec.csi.volumeHandle": "b" },
  ],
  ["v1", "PersistentVolume", volume({ local: { path: "/a" }, nodeAffinity }), { "spec.local.path": "/b" }],
  ["v1", "PersistentVolume", volume({ nfs: { server: "a", path: "/a" } }), { "spec.nfs.path": "/b" }],
  [
    "v1",
    "PersistentVolumeClaim",
    { spec: claim },
    {
      "spec.storageClassName": "a",
      "spec.volumeName": "a",
      "spec.resources.requests.storage": "500Mi",
      "spec.volumeMode": "Block",
      "spec.accessModes": ["ReadWriteMany"],
      "spec.selector": { matchLabels: labels },
      "spec.dataSource": { kind: "PersistentVolumeClaim", name: "a" },
    },
  ],
  [
    "v1",
    "PersistentVolumeClaim",
    { spec: { ...claim, storageClassName: "a", volumeName: "a" } },
    { "spec.storageClassName": "b", "spec.volumeName": "b" },
  ],
  [
    "v1",
    "Pod",
    { spec: { containers, serviceAccountName: "a", volumes: [{ name: "a", emptyDir: {} }] } },
    {
      "spec.containers.0.image": "b",
      "spec.containers.0.name": "b",
      "spec.containers.0.command": ["a"],
      "spec.containers.0.args": ["a"],
      "spec.containers.0.env": [{ name: "A" }],
      "spec.containers.0.envFrom": [{ secretRef: { name: "a" } }],
      "spec.containers.0.ports": [{ containerPort: 1 }],
      "spec.containers.0.resources": { limits: { cpu: "1" } },
      "spec.containers.0.volumeMounts": [{ name: "a", mountPath: "/a" }],
      "spec.volumes.0.name": "b",
      "spec.nodeSelector": labels,
      "spec.restartPolicy": "Never",
      "spec.serviceAccountName": "b",
    },
  ],
  [
    "v1",
    "ResourceQuota",
    { metadata: { namespace: "vela-system" }, spec: { hard: { pods: "1" } } },
    { "spec.scopes": ["BestEffort"], "spec.hard.pods": "2" },
  ],
  [
    "v1",
    "Service",
    { spec: { clusterIP: "10.0.0.9", ports: [{ port: 1 }] } },
    { "spec.clusterIP": "None", "spec.ports.0.port": 2 },
  ],
  ["apps/v1", "DaemonSet", workload, reselected],
  ["apps/v1", "Deployment", workload, reselected],
  ["apps/v1", "ReplicaSet", workload, reselected],
  [
    "apps/v1",
    "StatefulSet",
    workload,
    {
      ...reselected,
      "spec.serviceName": "a",
      "spec.podManagementPolicy": "Parallel",
      "spec.volumeClaimTemplates": [{ metadata: { name: "a" }, spec: claim }],
      "spec.replicas": 2,
    },
  ],
  [
    "batch/v1",
    "Job",
    { spec: job },
    {
      "spec.template.spec.nodeSelector": labels,
      "spec.completions": 2,
      "spec.completionMode": "Indexed",
      "spec.parallelism": 2,
      "spec.podFailurePolicy": {
        rules: [{ action: "FailJob", onExitCodes: { operator: "In", values: [1] } }],
      },
    },
  ],
  [
    "batch/v1",
    "Job",
    {
      spec: {
        ...workload.spec,
        manualSelector: true,
        suspend: true,
        template: { ...job.template, metadata: { labels } },
      },
    },
    { ...reselected, "spec.template.spec.nodeSelector": labels },
  ],
  [
    "networking.k8s.io/v1",
    "IngressClass",
    { spec: { controller: "example.com/a" } },
    { "spec.controller": "example.com/b" },
  ],
  ["node.k8s.io/v1", "RuntimeClass", { handler: "a" }, { handler: "b" }],
  ["rbac.authorization.k8s.io/v1", "ClusterRoleBinding", { roleRef }, { "roleRef.name": "b" }],
  [
    "rbac.authorization.k8s.io/v1",
    "RoleBinding",
    { roleRef },
    { "roleRef.name": "b", "roleRef.kind": "Role", subjects: [{ kind: "User", name: "a" }] },
  ],
  [
    "scheduling.k8s.io/v1",
    "PriorityClass",
    { value: 1 },
    { value: 2, preemptionPolicy: "Never", description: "a" },
  ],
  [
    "storage.k8s.io/v1",
    "StorageClass",
    { provisioner: "a" },
    {
      provisioner: "b",
      parameters: labels,
      reclaimPolicy: "Retain",
      volumeBindingMode: "WaitForFirstConsumer",
      allowVolumeExpansion: true,
    },
  ],
];

clusterSuite("the table of immutable fields", () => {
  let cluster: TestCluster;
  useCluster((started) => (cluster = started));

  test("marks exactly the edits that a real API server refuses, and each of its rows is tried", async () => {
    const connection = connect(cluster);
    const [proven, disagreements] = [new Set<string>(), [] as string[]];
    for (const [index, [apiVersion, kind, fields, edits]] of cases.entries()) {
      const before = withValueAt({ apiVersion, kind, ...fields }, ["metadata", "name"], `case-${index}`);
      const path = await resourcePath(connection, nameOf(before, "default"));
      const send = (body, query = {}) =>
        connection.send({
          path,
          query: { fieldManager: "test", force: "true", ...query },
          patch: { type: "apply-patch+yaml", body },
        });
      await send(before);
      for (const [field, value] of Object.entries(edits)) {
        const after = withValueAt(
          before,
          field.split(".").map((step) => (step === "0" ? 0 : step)),
          value,
        );
        const refusal = await send(after, { dryRun: "All" }).then(
          () => "",
          (error) => error.message,
        );
        const marks = immutableChanges(before, after);
        if (refusal) assert.match(refusal, /immutable|[Ff]orbidden|may not change|cannot change/);
        if (marks.length > 0 !== (refusal !== ""))
          disagreements.push(`${kind} ${field}: ${refusal || "allowed"}`);
        for (const mark of marks) proven.add(`${kind} ${formatPath(mark).replace("[0]", ".*")}`);
      }
    }
    assert.deepEqual(disagreements, []);
    const rows = Object.entries(immutableFields).flatMap(([key, fields]) =>
      fields.map(({ path }) => `${key.split("/")[1]} ${path}`),
    );
    assert.deepEqual(
      rows.filter((row) => !proven.has(row)),
      [],
    );
  });
});
