/** What an object looks like on a cluster at each stage of its life, for trying status code without one. */
import {
  isObject,
  type Json,
  type JsonObject,
  listAt,
  mergedOver,
  objectAt,
  stringAt,
  valueAt,
} from "../base/json";
import { withDefaults } from "./defaults";
import { groupOf } from "./kinds";
import { withEncodedData } from "./secret-data";

export const states = ["created", "progressing", "ready", "failing"] as const;
export type State = (typeof states)[number];

export function stateName(state: State): string {
  return state === "created" ? "just created" : state;
}

const time = "2025-01-01T12:00:00Z";

interface Life {
  /** What the cluster changes outside `spec` and `status`. */
  stored?(object: JsonObject, state: State): JsonObject;
  /** As the API server gives it, where a zero count is mostly left out. */
  status?(state: State, spec: JsonObject): JsonObject;
}

export function inState(applied: JsonObject, state: State): JsonObject {
  const life = lifeOf(applied) ?? customLife;
  const object = life.stored?.(applied, state) ?? applied;
  const written = objectAt(object, "spec");
  const spec =
    written && life !== customLife ? withDefaults(stringAt(object, "kind") ?? "", written) : written;
  const hasStatus = life !== customLife || state !== "created";
  const status = hasStatus ? life.status?.(state, spec ?? {}) : undefined;
  const metadata = {
    ...objectAt(object, "metadata"),
    uid: "00000000-0000-4000-8000-000000000000",
    resourceVersion: "1",
    generation: 1,
    creationTimestamp: time,
  };
  const fields = Object.entries(object).filter(([key]) => key !== "status");
  return { ...Object.fromEntries(fields), metadata, ...(spec && { spec }), ...(status && { status }) };
}

/** Otherwise `inState` can only guess at the object's status, from the conventions of Kubernetes. */
export function hasKnownStates(object: JsonObject): boolean {
  return lifeOf(object) !== undefined;
}

function lifeOf(object: JsonObject): Life | undefined {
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

const podLife: Life = {
  status(state, spec): JsonObject {
    if (state === "created") return { phase: "Pending" };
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
    };
  },
};

function loadBalancer(hasAddress: boolean): JsonObject {
  return { loadBalancer: hasAddress ? { ingress: [{ ip: "203.0.113.10" }] } : {} };
}

const secretLife: Life = { stored: (secret) => withEncodedData({ type: "Opaque", ...secret }) };

const serviceLife: Life = {
  status: (state, spec) => loadBalancer(state === "ready" && spec.type === "LoadBalancer"),
};

const cronJobLife: Life = {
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

const customLife: Life = {
  status(state, spec) {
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
  },
};

const withoutStatus = [
  "ConfigMap",
  "ServiceAccount",
  "Role",
  "RoleBinding",
  "ClusterRole",
  "ClusterRoleBinding",
  "NetworkPolicy",
];

const lives = new Map<string, Life>([
  ["Deployment", deploymentLife],
  ["StatefulSet", statefulSetLife],
  ["DaemonSet", daemonSetLife],
  ["Job", jobLife],
  ["CronJob", cronJobLife],
  ["Pod", podLife],
  ["Secret", secretLife],
  ["Service", serviceLife],
  ["Ingress", { status: (state) => loadBalancer(state === "ready") }],
  ["HorizontalPodAutoscaler", autoscalerLife],
  ["PersistentVolumeClaim", claimLife],
  ["Namespace", { status: () => ({ phase: "Active" }) }],
  ...withoutStatus.map((kind): [string, Life] => [kind, {}]),
]);
