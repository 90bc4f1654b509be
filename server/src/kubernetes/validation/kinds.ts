/** What the API server demands of the common kinds beyond their schemas. */
import { isBase64 } from "../../base/text";
import { isAnnotationKey } from "../name-syntax";
import {
  dnsLabel,
  labels,
  type Place,
  portOrName,
  required,
  subdomain,
  syntax,
  unique,
  within,
} from "./checks";
import { checkPodSpec } from "./pods";
import { absent, invalid, type Refusal } from "./refusal";

type Check = (object: Place) => Iterable<Refusal>;

/** By group and kind. */
export const kindChecks: Readonly<Record<string, Check>> = {
  "apps/Deployment": checkWorkload,
  "apps/StatefulSet": checkWorkload,
  "apps/DaemonSet": checkWorkload,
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
};

export function* checkMetadata(metadata: Place): Generator<Refusal> {
  yield* labels(metadata.at("labels"));
  for (const [key, { path }] of metadata.entries("annotations"))
    if (!isAnnotationKey(key)) yield invalid(path, "is no valid key");
}

function* checkWorkload(workload: Place): Generator<Refusal> {
  const spec = workload.at("spec");
  const claims = spec.items("volumeClaimTemplates");
  yield* within(spec.at("replicas"), 0);
  if (
    spec.entries("selector", "matchLabels").length + spec.items("selector", "matchExpressions").length ===
    0
  )
    yield absent(spec.at("selector").path);
  for (const [key, wanted] of spec.entries("selector", "matchLabels")) {
    const label = spec.at("template", "metadata", "labels", key);
    if (label.value !== wanted.value)
      yield invalid(label.path, `must be ${JSON.stringify(wanted.text ?? "")}, as in the selector`);
  }
  yield* syntax(spec.at("template", "spec", "restartPolicy"), (policy) => policy === "Always", 'be "Always"');
  if (spec.at("strategy", "type").text === "Recreate" && spec.at("strategy", "rollingUpdate").isSet)
    yield invalid(spec.at("strategy", "rollingUpdate").path, "must be absent where the type is Recreate");
  yield* checkMetadata(spec.at("template", "metadata"));
  yield* checkPodSpec(
    spec.at("template", "spec"),
    claims.flatMap((claim) => claim.at("metadata", "name").text ?? []),
  );
}

function* checkJobSpec(spec: Place): Generator<Refusal> {
  const policy = spec.at("template", "spec", "restartPolicy");
  yield* required(policy);
  yield* syntax(policy, (text) => text !== "Always", 'be "Never" or "OnFailure"');
  for (const count of ["parallelism", "completions", "backoffLimit"]) yield* within(spec.at(count), 0);
  yield* checkMetadata(spec.at("template", "metadata"));
  yield* checkPodSpec(spec.at("template", "spec"));
}

function* checkCronJob(job: Place): Generator<Refusal> {
  const schedule = job.at("spec", "schedule");
  yield* required(schedule);
  yield* syntax(
    schedule,
    (text) => /^(@|(CRON_)?TZ=)/.test(text) || text.trim().split(/\s+/).length === 5,
    'have five fields, such as "0 * * * *"',
  );
  yield* syntax(job.at("metadata", "name"), (name) => name.length <= 52, "be at most 52 characters");
  yield* checkJobSpec(job.at("spec", "jobTemplate", "spec"));
}

function* checkService(service: Place): Generator<Refusal> {
  const [name, spec] = [service.at("metadata", "name"), service.at("spec")];
  const type = spec.at("type").text ?? "ClusterIP";
  const ports = spec.items("ports");
  yield* dnsLabel(name);
  yield* syntax(name, (text) => !/^\d/.test(text), "start with a letter");
  yield* labels(spec.at("selector"));
  if (type !== "ExternalName" && spec.at("clusterIP").text !== "None") yield* required(spec.at("ports"));
  for (const port of ports) {
    if (ports.length > 1) yield* required(port.at("name"));
    if (port.at("port").value !== 0) yield* required(port.at("port"));
    yield* dnsLabel(port.at("name"));
    yield* within(port.at("port"), 1, 65535);
    if (port.at("targetPort").isSet) yield* portOrName(port.at("targetPort"));
    if (type === "ClusterIP" && port.at("nodePort").isSet)
      yield invalid(port.at("nodePort").path, "cannot be set where the type is ClusterIP");
  }
  const numbers = ports.map((port) => port.at("port"));
  const protocolOf = (number: Place): string => ports[numbers.indexOf(number)]?.at("protocol").text ?? "TCP";
  yield* unique(numbers, (number) =>
    typeof number.value === "number" ? `${number.value}/${protocolOf(number)}` : undefined,
  );
  yield* unique(ports.map((port) => port.at("name")));
}

function* checkKeys(object: Place, ...maps: string[]): Generator<Refusal> {
  for (const [key, { path }] of maps.flatMap((map) => object.entries(map)))
    if (!/^[-.\w]+$/.test(key)) yield invalid(path, "must have a key of only letters, digits and - _ .");
}

function* checkSecret(secret: Place): Generator<Refusal> {
  yield* checkKeys(secret, "data", "stringData");
  for (const [, { text = "", path }] of secret.entries("data")) {
    // The value is left out, since it may be a password.
    if (!isBase64(text)) yield invalid(path, "must be base64; plain text belongs in stringData");
  }
}

function checkClaimSpec(spec: Place): Refusal[] {
  return required(spec.at("accessModes"), spec.at("resources", "requests", "storage"));
}

function* checkIngress(ingress: Place): Generator<Refusal> {
  for (const rule of ingress.items("spec", "rules")) {
    if (!rule.at("host").text?.startsWith("*.")) yield* subdomain(rule.at("host"));
    for (const route of rule.items("http", "paths")) {
      yield* syntax(route.at("path"), (path) => path.startsWith("/"), "start with /");
      yield* within(route.at("backend", "service", "port", "number"), 0, 65535);
      if (ingress.at("apiVersion").text?.endsWith("/v1")) yield* required(route.at("pathType"));
    }
  }
}

function* checkAutoscaler(autoscaler: Place): Generator<Refusal> {
  const { value: least } = autoscaler.at("spec", "minReplicas");
  yield* within(autoscaler.at("spec", "minReplicas"), 1);
  yield* within(autoscaler.at("spec", "maxReplicas"), typeof least === "number" ? Math.max(least, 1) : 1);
}

function* checkDisruptionBudget(budget: Place): Generator<Refusal> {
  const [least, most] = [budget.at("spec", "minAvailable"), budget.at("spec", "maxUnavailable")];
  // Here 0 is a value like any other.
  if ([least, most].every(({ value }) => value !== undefined && value !== null))
    yield invalid(most.path, "cannot be set together with minAvailable");
  for (const count of [least, most]) {
    yield* within(count, 0);
    yield* syntax(
      count,
      (text) => /^\d+%$/.test(text) && parseInt(text) <= 100,
      'be a number, or from "0%" to "100%"',
    );
  }
}
