/** The fields of Kubernetes' own kinds that the API server does not let an update change. */
import { isDeepStrictEqual } from "node:util";
import { isObject, type Json, type JsonObject, type JsonPath, stringAt, valueAt } from "../base/json";
import { groupOf } from "./kinds";
import { amountOfQuantity } from "./quantity";

export interface ImmutableField {
  /** With dots, where `*` stands for each item of a list. */
  readonly path: string;
  /** What the API server puts in when the field is left out. */
  readonly default?: Json;
  /** The cluster may fill it in, so only one value in place of another is a change. */
  readonly isAssigned?: boolean;
  /** Without this, it is always immutable. */
  readonly when?: (before: JsonObject, after: JsonObject) => boolean;
}

const fixed = (...paths: string[]): ImmutableField[] => paths.map((path) => ({ path }));

const sealed = (...paths: string[]): ImmutableField[] =>
  paths.map((path) => ({ path, when: (before) => before.immutable === true }));

const isSuspended = (job: JsonObject): boolean => valueAt(job, "spec", "suspend") === true;

const sizeOf = (claim: JsonObject): number =>
  amountOfQuantity(valueAt(claim, "spec", "resources", "requests", "storage"));

/** By API group and kind. */
export const immutableFields: Readonly<Record<string, readonly ImmutableField[]>> = {
  "/ConfigMap": sealed("data", "binaryData", "immutable"),
  "/PersistentVolume": [
    { path: "spec.volumeMode", default: "Filesystem" },
    ...fixed("spec.csi", "spec.hostPath", "spec.local", "spec.nfs"),
  ],
  "/PersistentVolumeClaim": [
    ...fixed("spec.accessModes", "spec.selector", "spec.dataSource"),
    { path: "spec.resources.requests.storage", when: (before, after) => sizeOf(after) < sizeOf(before) },
    { path: "spec.storageClassName", isAssigned: true },
    { path: "spec.volumeName", isAssigned: true },
    { path: "spec.volumeMode", default: "Filesystem" },
  ],
  "/Pod": [
    ...["name", "command", "args", "env", "envFrom", "ports", "resources", "volumeMounts"].flatMap((field) =>
      fixed(`spec.containers.*.${field}`),
    ),
    ...fixed("spec.volumes", "spec.nodeSelector"),
    { path: "spec.restartPolicy", default: "Always" },
    { path: "spec.serviceAccountName", isAssigned: true },
  ],
  "/ResourceQuota": fixed("spec.scopes"),
  "/Secret": [{ path: "type", default: "Opaque" }, ...sealed("data", "immutable")],
  "/Service": [{ path: "spec.clusterIP", isAssigned: true }],
  "apps/DaemonSet": fixed("spec.selector"),
  "apps/Deployment": fixed("spec.selector"),
  "apps/ReplicaSet": fixed("spec.selector"),
  "apps/StatefulSet": [
    ...fixed("spec.selector", "spec.serviceName", "spec.volumeClaimTemplates"),
    { path: "spec.podManagementPolicy", default: "OrderedReady" },
  ],
  "batch/Job": [
    { path: "spec.selector", isAssigned: true },
    // A suspended Job may still be told where to run.
    { path: "spec.template", when: (before) => !isSuspended(before) },
    { path: "spec.template.spec.containers", when: isSuspended },
    {
      path: "spec.completions",
      default: 1,
      when: (before) => stringAt(before, "spec", "completionMode") !== "Indexed",
    },
    { path: "spec.completionMode", default: "NonIndexed" },
    ...fixed("spec.podFailurePolicy"),
  ],
  "networking.k8s.io/IngressClass": fixed("spec.controller"),
  "node.k8s.io/RuntimeClass": fixed("handler"),
  "rbac.authorization.k8s.io/ClusterRoleBinding": fixed("roleRef.name"),
  "rbac.authorization.k8s.io/RoleBinding": fixed("roleRef.kind", "roleRef.name"),
  "scheduling.k8s.io/PriorityClass": [
    ...fixed("value"),
    { path: "preemptionPolicy", default: "PreemptLowerPriority" },
  ],
  "storage.k8s.io/StorageClass": [
    ...fixed("provisioner", "parameters"),
    { path: "reclaimPolicy", default: "Delete" },
    { path: "volumeBindingMode", default: "Immediate" },
  ],
};

/** The immutable fields in which two versions of one object differ. Neither may have defaults that the other lacks. */
export function immutableChanges(before: JsonObject, after: JsonObject): JsonPath[] {
  const group = groupOf(stringAt(after, "apiVersion") ?? "");
  const fields = immutableFields[`${group}/${stringAt(after, "kind")}`] ?? [];
  return fields
    .filter(({ when }) => when?.(before, after) ?? true)
    .flatMap((field) =>
      pathsIn(before, after, field.path.split(".")).filter((path) => {
        const [old, now] = [before, after].map((each) => filled(valueAt(each, ...path)) ?? field.default);
        return (
          !isDeepStrictEqual(old, now) && !(field.isAssigned && (old === undefined || now === undefined))
        );
      }),
    );
}

function pathsIn(
  before: Json | undefined,
  after: Json | undefined,
  [step, ...rest]: readonly string[],
): JsonPath[] {
  if (step === undefined) return [[]];
  const longest = Math.max(...[before, after].map((each) => (Array.isArray(each) ? each.length : 0)));
  const steps = step === "*" ? Array.from({ length: longest }, (_, index) => index) : [step];
  return steps.flatMap((each) =>
    pathsIn(valueAt(before, each), valueAt(after, each), rest).map((path) => [each, ...path]),
  );
}

/** The API server takes an empty value for none. */
function filled(value: Json | undefined): Json | undefined {
  const isEmpty = isObject(value) || Array.isArray(value) ? Object.keys(value).length === 0 : value === "";
  return isEmpty ? undefined : (value ?? undefined);
}
