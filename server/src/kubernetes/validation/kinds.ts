/** What the API server demands of the common kinds beyond their schemas. */
import { isBase64 } from "../../base/text";
import { checkBinding, checkRole } from "./access";
import { checkAutoscaler } from "./autoscalers";
import { clash, countOrPercent, dnsLabel, oneOf, type Place, required, subdomain } from "./checks";
import { checkIngress, checkService } from "./network";
import { checkPodSpec } from "./pods";
import { absent, invalid, type Refusal } from "./refusal";
import { checkSelector } from "./selectors";
import {
  checkCronJob,
  checkDaemonSet,
  checkDeployment,
  checkJobSpec,
  checkStatefulSet,
  checkWorkload,
} from "./workloads";

type Check = (object: Place) => Iterable<Refusal>;

/** By group and kind. */
export const kindChecks: Readonly<Record<string, Check>> = {
  "apps/Deployment": checkDeployment,
  "apps/StatefulSet": checkStatefulSet,
  "apps/DaemonSet": checkDaemonSet,
  "apps/ReplicaSet": checkWorkload,
  "batch/Job": (job) => checkJobSpec(job.at("spec")),
  "batch/CronJob": checkCronJob,
  "/Pod": (pod) => checkPodSpec(pod.at("spec")),
  "/Service": checkService,
  "/ConfigMap": (map) => checkKeys(map, "data", "binaryData"),
  "/Secret": checkSecret,
  "/PersistentVolumeClaim": (claim) => checkClaimSpec(claim.at("spec")),
  "/Namespace": (namespace) => dnsLabel(namespace.at("metadata", "name")),
  "networking.k8s.io/Ingress": checkIngress,
  "autoscaling/HorizontalPodAutoscaler": checkAutoscaler,
  "policy/PodDisruptionBudget": checkDisruptionBudget,
  "rbac.authorization.k8s.io/Role": checkRole,
  "rbac.authorization.k8s.io/ClusterRole": checkRole,
  "rbac.authorization.k8s.io/RoleBinding": checkBinding,
  "rbac.authorization.k8s.io/ClusterRoleBinding": checkBinding,
};

function* checkKeys(object: Place, ...maps: string[]): Generator<Refusal> {
  for (const [key, { path }] of maps.flatMap((map) => object.entries(map)))
    if (!/^[-.\w]+$/.test(key)) yield invalid(path, "must have a key of only letters, digits and - _ .");
}

function* checkSecret(secret: Place): Generator<Refusal> {
  yield* checkKeys(secret, "data", "stringData");
  if (secret.at("type").text === "kubernetes.io/tls")
    for (const key of ["tls.crt", "tls.key"])
      if (["data", "stringData"].every((map) => secret.at(map, key).value === undefined))
        yield absent(secret.at("data", key).path);
  for (const [, { text = "", path }] of secret.entries("data")) {
    // The value is left out, since it may be a password.
    if (!isBase64(text)) yield invalid(path, "must be base64; plain text belongs in stringData");
  }
}

function* checkClaimSpec(spec: Place): Generator<Refusal> {
  yield* required(spec.at("accessModes"), spec.at("resources", "requests", "storage"));
  for (const mode of spec.items("accessModes"))
    yield* oneOf(mode, ["ReadWriteOnce", "ReadWriteOncePod", "ReadWriteMany", "ReadOnlyMany"]);
  yield* subdomain(spec.at("storageClassName"));
}

function* checkDisruptionBudget(budget: Place): Generator<Refusal> {
  const [least, most] = [budget.at("spec", "minAvailable"), budget.at("spec", "maxUnavailable")];
  if (least.isWritten && most.isWritten)
    yield clash(most, [least], "cannot be set together with minAvailable");
  yield* [...countOrPercent(least), ...countOrPercent(most)];
  yield* checkSelector(budget.at("spec", "selector"));
}
