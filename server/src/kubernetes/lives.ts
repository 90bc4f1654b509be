/** What Kubernetes' controllers do to the common kinds. It has the fields that tell the states apart, not all. */
import {
  isObject,
  type Json,
  type JsonObject,
  type JsonPath,
  listAt,
  mergedOver,
  stringAt,
  valueAt,
} from "../base/json";
import { groupOf } from "./kinds";
import { withEncodedData } from "./secret-data";
import type { State } from "./states";

export const time = "2025-01-01T12:00:00Z";

export interface Life {
  /** What the cluster changes outside `spec` and `status`. */
  stored?(object: JsonObject, state: State): JsonObject;
  /** As the API server gives it, where a zero count is mostly left out. A new object's has every field. */
  status?(state: State, spec: JsonObject): JsonObject;
  /** Only the status of a new object is known. */
  readonly isGuessedLater?: true;
  /** A `spec` that brings out every field that this life and the defaults know of. */
  readonly richSpec?: JsonObject;
  /** Below this path the cluster adds no list, struct or key beyond the defaults, except in metadata. */
  readonly settled?: JsonPath;
}

export function lifeOf(object: JsonObject): Life | undefined {
  const group = groupOf(stringAt(object, "apiVersion") ?? "");
  const isBuiltIn = !group.includes(".") || group.endsWith(".k8s.io");
  return isBuiltIn ? lives.get(stringAt(object, "kind") ?? "") : undefined;
}

function condition(type: string, holds: boolean, reason: string, message: string): JsonObject {
  return { type, status: holds ? "True" : "False", reason, message, lastTransitionTime: time };
}

function nonZero(counts: Readonly<Record<string, number>>): JsonObject {
  return Object.fromEntries(Object.entries(counts).filter(([, count]) => count > 0));
}

function count(spec: JsonObject, field: string): number {
  const value = spec[field];
  return typeof value === "number" ? value : 1;
}

function readyOf(wanted: number, state: State): number {
  return state === "ready" ? wanted : state === "progressing" ? Math.floor(wanted / 2) : 0;
}

function replicaCounts(state: State, spec: JsonObject): JsonObject {
  const replicas = count(spec, "replicas");
  const ready = readyOf(replicas, state);
  const counts = { replicas, updatedReplicas: replicas, readyReplicas: ready, availableReplicas: ready };
  return { observedGeneration: 1, ...nonZero(counts) };
}

const deploymentLife: Life = {
  settled: ["spec"],
  stored: (object, state) =>
    state === "created"
      ? object
      : mergedOver(object, { metadata: { annotations: { "deployment.kubernetes.io/revision": "1" } } }),
  status(state, spec) {
    if (state === "created") return {};
    const replicas = count(spec, "replicas");
    const ready = state === "ready";
    const progress = {
      progressing: "ReplicaSetUpdated",
      ready: "NewReplicaSetAvailable",
      failing: "ProgressDeadlineExceeded",
    };
    return {
      ...replicaCounts(state, spec),
      ...nonZero({ unavailableReplicas: replicas - readyOf(replicas, state) }),
      conditions: [
        ready
          ? condition("Available", true, "MinimumReplicasAvailable", "Enough pods are available.")
          : condition("Available", false, "MinimumReplicasUnavailable", "Too few pods are available."),
        condition("Progressing", state !== "failing", progress[state], `The rollout is ${state}.`),
      ],
    };
  },
};

const statefulSetLife: Life = {
  settled: ["spec"],
  status(state, spec) {
    const always = { replicas: 0, availableReplicas: 0 };
    if (state === "created") return always;
    const revisions = { currentRevision: "revision-1", updateRevision: "revision-1", collisionCount: 0 };
    return {
      ...always,
      ...replicaCounts(state, spec),
      ...nonZero({ currentReplicas: count(spec, "replicas") }),
      ...revisions,
    };
  },
};

const daemonSetLife: Life = {
  settled: ["spec"],
  status(state) {
    const nodes = state === "created" ? 0 : 2;
    const ready = readyOf(nodes, state);
    return {
      desiredNumberScheduled: nodes,
      currentNumberScheduled: nodes,
      numberMisscheduled: 0,
      numberReady: ready,
      ...nonZero({ updatedNumberScheduled: nodes, numberAvailable: ready, numberUnavailable: nodes - ready }),
      ...(nodes > 0 && { observedGeneration: 1 }),
    };
  },
};

const jobLife: Life = {
  settled: ["spec", "template"],
  status(state, spec): JsonObject {
    if (state === "created") return {};
    const started = { startTime: time, ready: 0 };
    if (state === "progressing") return { ...started, ...nonZero({ active: count(spec, "parallelism") }) };
    if (state === "failing") {
      const conditions = [condition("Failed", true, "BackoffLimitExceeded", "The job failed too often.")];
      return { ...started, failed: count(spec, "backoffLimit") + 1, conditions };
    }
    const succeeded = count(spec, spec.completions === undefined ? "parallelism" : "completions");
    const conditions = [condition("Complete", true, "CompletionsReached", "All pods succeeded.")];
    return { ...started, ...nonZero({ succeeded }), completionTime: time, conditions };
  },
};

function qosClass(spec: JsonObject): string {
  const all = listAt(spec, "containers").flatMap((container) =>
    ["cpu", "memory"].map((name) => ({
      request: valueAt(container, "resources", "requests", name),
      limit: valueAt(container, "resources", "limits", name),
    })),
  );
  if (all.every(({ request, limit }) => (request ?? limit) === undefined)) return "BestEffort";
  return all.every(({ request, limit }) => limit && (request ?? limit) === limit)
    ? "Guaranteed"
    : "Burstable";
}

const podLife: Life = {
  richSpec: { containers: [{}] },
  status(state, spec): JsonObject {
    if (state === "created") return { phase: "Pending", qosClass: qosClass(spec) };
    const ready = state === "ready";
    const reason = state === "failing" ? "CrashLoopBackOff" : "ContainerCreating";
    const containerStatuses = listAt(spec, "containers").map((container): Json => ({
      name: valueAt(container, "name") ?? "",
      image: valueAt(container, "image") ?? "",
      ready,
      restartCount: state === "failing" ? 5 : 0,
      state: ready ? { running: { startedAt: time } } : { waiting: { reason } },
    }));
    return {
      phase: state === "progressing" ? "Pending" : "Running",
      ...(state !== "progressing" && { podIP: "10.244.0.5" }),
      conditions: [condition("Ready", ready, ready ? "" : "ContainersNotReady", "")],
      containerStatuses,
      qosClass: qosClass(spec),
    };
  },
};

function loadBalancer(hasAddress: boolean): JsonObject {
  return { loadBalancer: hasAddress ? { ingress: [{ ip: "203.0.113.10" }] } : {} };
}

const secretLife: Life = {
  settled: [],
  stored(secret, state) {
    const isFilled = secret.type === "kubernetes.io/service-account-token" && state !== "created";
    const stringData = { token: "example", "ca.crt": "example", namespace: "default" };
    return withEncodedData({ type: "Opaque", ...(isFilled && { stringData }), ...secret });
  },
};

const serviceLife: Life = {
  settled: ["spec"],
  richSpec: { type: "LoadBalancer", ports: [{ port: 80 }] },
  status: (state, spec) => loadBalancer(state === "ready" && spec.type === "LoadBalancer"),
};

const cronJobLife: Life = {
  settled: ["spec"],
  status: (state) => ({
    ...(state !== "created" && { lastScheduleTime: time }),
    ...(state === "progressing" && { active: [{ apiVersion: "batch/v1", kind: "Job", name: "run-1" }] }),
    ...(state === "ready" && { lastSuccessfulTime: time }),
  }),
};

const autoscalerLife: Life = {
  status(state, spec): JsonObject {
    if (state === "created") return { desiredReplicas: 0 };
    const replicas = count(spec, "minReplicas");
    const works = state !== "failing";
    const conditions = [
      condition("ScalingActive", works, works ? "ValidMetricFound" : "FailedGetResourceMetric", ""),
    ];
    return {
      currentReplicas: replicas,
      desiredReplicas: replicas + (state === "progressing" ? 1 : 0),
      conditions,
    };
  },
};

const claimLife: Life = {
  richSpec: { resources: { requests: {} } },
  status(state, spec): JsonObject {
    if (state !== "ready") return { phase: state === "failing" ? "Lost" : "Pending" };
    const requests = valueAt(spec, "resources", "requests");
    return {
      phase: "Bound",
      accessModes: listAt(spec, "accessModes"),
      ...(isObject(requests) && { capacity: requests }),
    };
  },
};

const volumeLife: Life = {
  status: (state) => ({
    phase: { created: "Pending", progressing: "Available", ready: "Bound", failing: "Failed" }[state],
    lastPhaseTransitionTime: time,
  }),
};

/** For a kind whose schema does not require all that a new object has. */
function startingWith(status: JsonObject): Life {
  return { status: () => status, isGuessedLater: true };
}

/** From the conventions of Kubernetes. */
export function guessedStatus(state: State, spec: JsonObject): JsonObject {
  const reason = {
    created: "Pending",
    progressing: "Progressing",
    ready: "Ready",
    failing: "Failed",
  }[state];
  return {
    observedGeneration: 1,
    ...(spec.replicas !== undefined && replicaCounts(state, spec)),
    phase: reason,
    conditions: [condition("Ready", state === "ready", reason, `The resource is ${state}.`)],
  };
}

const lives = new Map<string, Life>([
  ["Deployment", deploymentLife],
  ["StatefulSet", statefulSetLife],
  ["DaemonSet", daemonSetLife],
  ["Job", jobLife],
  ["CronJob", cronJobLife],
  ["Pod", podLife],
  ["Secret", secretLife],
  ["Service", serviceLife],
  ["Ingress", { settled: ["spec"], status: (state) => loadBalancer(state === "ready") }],
  ["HorizontalPodAutoscaler", autoscalerLife],
  ["PersistentVolumeClaim", claimLife],
  ["Namespace", { status: () => ({ phase: "Active" }) }],
  ["PersistentVolume", volumeLife],
  ["ConfigMap", { settled: [] }],
  [
    "PodDisruptionBudget",
    startingWith({ currentHealthy: 0, desiredHealthy: 0, disruptionsAllowed: 0, expectedPods: 0 }),
  ],
  [
    "CustomResourceDefinition",
    startingWith({ acceptedNames: { kind: "", plural: "" }, storedVersions: ["v1"] }),
  ],
]);
