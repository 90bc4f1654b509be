/** What an object's own status says, whatever its definition makes of that. */
import { type Json, listAt, stringAt, valueAt } from "../../base/json";
import type { Verdict } from "../../protocol";
import type { Resource } from "../../vela/model";

function count(value: Json | undefined, ...path: string[]): number {
  return Number(valueAt(value, ...path) ?? 0);
}

const rollingOut = "rolling out";

const byKind: Readonly<Record<string, (object: Resource) => Verdict>> = {
  Deployment: replicas,
  StatefulSet: replicas,
  ReplicaSet: replicas,
  DaemonSet: (set) =>
    ready(
      set,
      count(set.status, "numberReady"),
      count(set.status, "desiredNumberScheduled"),
      count(set.status, "updatedNumberScheduled"),
    ),
  Job: job,
  Pod: pod,
  PersistentVolumeClaim({ status }) {
    const phase = stringAt(status, "phase") ?? "Pending";
    return {
      health: phase === "Bound" ? "healthy" : phase === "Lost" ? "unhealthy" : "progressing",
      message: phase,
    };
  },
};

export function objectHealth(object: Resource): Verdict {
  const [apiVersion = "", kind = ""] = [stringAt(object, "apiVersion"), stringAt(object, "kind")];
  if (valueAt(object, "metadata", "deletionTimestamp")) return { health: "deleting" };
  if (apiVersion.startsWith("standard.oam.dev/") && kind === "Rollout") return rollout(object);
  const known = !apiVersion.includes(".") && Object.hasOwn(byKind, kind) ? byKind[kind] : undefined;
  const [complaint] = complaintsOf(object);
  return known?.(object) ?? (complaint ? { health: "unhealthy", message: complaint } : { health: "healthy" });
}

/** Whether it has all the pods that it needs, and is still replacing them. */
export function isRollingOut(object: Resource): boolean {
  return objectHealth(object).message?.endsWith(rollingOut) ?? false;
}

/** Whether it runs extra pods while it replaces old ones. Its ready ones may then all be old. */
export function isSurging({ spec, status }: Resource): boolean {
  const [all, updated] = [count(status, "replicas"), valueAt(status, "updatedReplicas")];
  return all > Number(valueAt(spec, "replicas") ?? all) && typeof updated === "number" && updated < all;
}

/** Whether its status describes its present spec. */
export function isObserved({ metadata, status }: Resource): boolean {
  return count(status, "observedGeneration") >= count(metadata, "generation");
}

/** Whether Kubernetes has given up waiting for the rollout of its present spec. */
export function isPastDeadline(object: Resource): boolean {
  return (
    isObserved(object) &&
    listAt(object.status, "conditions").some(
      (each) => stringAt(each, "reason") === "ProgressDeadlineExceeded",
    )
  );
}

const goodWhenTrue = /^(Ready|Available|Progressing|Synced|Healthy|Established|PodScheduled|AbleToScale)$/;
const badWhenTrue = /^(Failed|ReplicaFailure|Degraded|Stalled)$/;

/** The conditions that say something is wrong. */
export function complaintsOf({ status }: Resource): string[] {
  return listAt(status, "conditions").flatMap((condition) => {
    const [type = "", state, reason, message] = ["type", "status", "reason", "message"].map((key) =>
      stringAt(condition, key),
    );
    if (!(state === "False" ? goodWhenTrue : state === "True" ? badWhenTrue : undefined)?.test(type))
      return [];
    return [[`${type} is ${state}`, message || reason].filter(Boolean).join(": ")];
  });
}

function replicas(object: Resource): Verdict {
  const wanted = Number(valueAt(object.spec, "replicas") ?? 1);
  const updated = object.kind === "ReplicaSet" ? wanted : count(object.status, "updatedReplicas");
  return ready(
    object,
    count(object.status, "readyReplicas"),
    wanted,
    count(object.status, "replicas") > wanted ? 0 : updated,
  );
}

/** Kubernetes has no word for "starting", so what is short of pods counts as progressing until it is stuck. */
function ready(object: Resource, have: number, wanted: number, updated: number): Verdict {
  const message = `${have}/${wanted} ready`;
  const isSeen = isObserved(object);
  if (isSeen && have >= wanted && updated >= wanted) return { health: "healthy", message };
  const progress = listAt(object.status, "conditions").find(
    (each) => stringAt(each, "type") === "Progressing",
  );
  const isOver =
    stringAt(progress, "status") === "False" ||
    (stringAt(progress, "reason") === "NewReplicaSetAvailable" && have < wanted);
  return isSeen && isOver
    ? { health: "unhealthy", message }
    : { health: "progressing", message: have >= wanted ? `${message}, ${rollingOut}` : message };
}

function job(object: Resource): Verdict {
  const [complaint] = complaintsOf(object);
  const [done, wanted] = [
    count(object.status, "succeeded"),
    Number(valueAt(object.spec, "completions") ?? 1),
  ];
  if (complaint) return { health: "failed", message: complaint };
  return { health: done >= wanted ? "healthy" : "progressing", message: `${done}/${wanted} complete` };
}

const starting = ["ContainerCreating", "PodInitializing"];

function said(state: Json | undefined): string {
  return [stringAt(state, "reason"), stringAt(state, "message")].filter(Boolean).join(": ");
}

/** Why a container of the pod has crashed or cannot start. */
export function containerFault({ status }: Resource): string | undefined {
  for (const container of [
    ...listAt(status, "initContainerStatuses"),
    ...listAt(status, "containerStatuses"),
  ]) {
    const [waiting, ended] = [
      valueAt(container, "state", "waiting"),
      valueAt(container, "state", "terminated"),
    ];
    const last = ended ?? valueAt(container, "lastState", "terminated");
    const exit =
      count(last, "exitCode") === 0
        ? ""
        : `${stringAt(last, "reason") ?? "Error"}, exit code ${count(last, "exitCode")}`;
    if (waiting && !starting.includes(stringAt(waiting, "reason") ?? ""))
      return said(waiting) + (exit && ` (${exit})`);
    if (ended && exit) return exit;
  }
  return undefined;
}

function pod(object: Resource): Verdict {
  const { status } = object;
  const phase = stringAt(status, "phase") ?? "Pending";
  const condition = (type: string): Json | undefined =>
    listAt(status, "conditions").find((each) => stringAt(each, "type") === type);
  if (phase === "Succeeded") return { health: "healthy", message: "Completed" };
  if (stringAt(condition("Ready"), "status") === "True") return { health: "healthy", message: phase };

  const fault = containerFault(object);
  if (fault !== undefined) return { health: "unhealthy", message: fault };
  if (phase === "Failed") return { health: "failed", message: said(status) || phase };
  if (stringAt(condition("PodScheduled"), "status") === "False")
    return { health: "unhealthy", message: said(condition("PodScheduled")) };
  return { health: "progressing", message: phase === "Running" ? "Running, not ready" : phase };
}

function rollout({ spec, status }: Resource): Verdict {
  const state = stringAt(status, "rollingState") ?? "not started";
  const batches =
    listAt(spec, "rolloutPlan", "rolloutBatches").length || count(spec, "rolloutPlan", "numBatches");
  const batch = `batch ${count(status, "currentBatch") + 1}${batches > 0 ? ` of ${batches}` : ""} ${stringAt(status, "batchRollingState") ?? ""}`;
  const pods = `${count(status, "upgradedReadyReplicas")}/${count(status, "rolloutTargetSize")} upgraded and ready`;
  const message = [state, ...(status ? [batch.trim(), pods] : [])].join(", ");
  return {
    health: state === "rolloutSucceed" ? "healthy" : /^rolloutFail/.test(state) ? "failed" : "progressing",
    message,
  };
}
