/** What the API server demands of a pod's spec beyond its schema. */
import { nearestTo } from "../../base/spelling";
import { amountOfQuantity } from "../quantity";
import {
  dnsLabel,
  labels,
  type Place,
  portName,
  portOrName,
  required,
  subdomain,
  syntax,
  unique,
  within,
} from "./checks";
import { absent, invalid, type Refusal } from "./refusal";

/** `claims` are the volumes that a StatefulSet adds. */
export function* checkPodSpec(spec: Place, claims: readonly string[] = []): Generator<Refusal> {
  const containers = [...spec.items("containers"), ...spec.items("initContainers")];
  const volumes = spec.items("volumes");
  const volumeNames = [...claims, ...volumes.flatMap((volume) => volume.at("name").text ?? [])];
  yield* required(spec.at("containers"));
  yield* unique(containers.map((container) => container.at("name")));
  yield* unique(volumes.map((volume) => volume.at("name")));
  for (const volume of volumes) yield* checkVolume(volume);
  for (const container of containers) yield* checkContainer(container, volumeNames);
  yield* labels(spec.at("nodeSelector"));
  yield* subdomain(spec.at("serviceAccountName"));
  for (const constraint of spec.items("topologySpreadConstraints"))
    yield* required(...["maxSkew", "topologyKey", "whenUnsatisfiable"].map((field) => constraint.at(field)));
}

/** The field without which each source of a volume is refused. */
const sourceKeys = {
  configMap: "name",
  secret: "secretName",
  persistentVolumeClaim: "claimName",
  hostPath: "path",
};

function* checkVolume(volume: Place): Generator<Refusal> {
  yield* required(volume.at("name"));
  yield* dnsLabel(volume.at("name"));
  for (const [source, key] of Object.entries(sourceKeys)) {
    if (!volume.at(source).isSet) continue;
    yield* required(volume.at(source, key));
    yield* within(volume.at(source, "defaultMode"), 0, 0o777);
  }
}

function* checkContainer(container: Place, volumes: readonly string[]): Generator<Refusal> {
  yield* required(container.at("name"), container.at("image"));
  yield* dnsLabel(container.at("name"));
  for (const port of container.items("ports")) {
    yield* port.at("containerPort").value === 0 ? [] : required(port.at("containerPort"));
    yield* within(port.at("containerPort"), 1, 65535);
    yield* within(port.at("hostPort"), 0, 65535);
    yield* portName(port.at("name"));
  }
  yield* unique(container.items("ports").map((port) => port.at("name")));
  for (const variable of container.items("env")) yield* checkVariable(variable);
  for (const probe of ["livenessProbe", "readinessProbe", "startupProbe"])
    if (container.at(probe).isSet) yield* checkProbe(container.at(probe));
  yield* checkResources(container.at("resources"));

  const mounts = container.items("volumeMounts");
  yield* unique(mounts.map((mount) => mount.at("mountPath")));
  for (const mount of mounts) yield* required(mount.at("name"), mount.at("mountPath"));
  for (const { text, path } of [...mounts, ...container.items("volumeDevices")].map((mount) =>
    mount.at("name"),
  )) {
    if (text !== undefined && !volumes.includes(text))
      yield {
        type: "volume",
        path,
        reason: `mounts ${text}, and the pod has no volume of that name`,
        meant: nearestTo(text, volumes),
      };
  }
}

function* checkVariable(variable: Place): Generator<Refusal> {
  const source = variable.at("valueFrom");
  yield* required(variable.at("name"));
  yield* syntax(variable.at("name"), (name) => /^[ -<>-~]+$/.test(name), "be printable ASCII without =");
  if (!source.isSet) return;
  if (variable.at("value").isSet) yield invalid(source.path, "cannot be set beside a value");
  if (source.entries().length === 0) yield absent(source.path, "needs a source, such as secretKeyRef");
  for (const reference of [source.at("secretKeyRef"), source.at("configMapKeyRef")].filter(
    ({ isSet }) => isSet,
  ))
    yield* [...required(reference.at("name"), reference.at("key")), ...subdomain(reference.at("name"))];
}

function* checkProbe(probe: Place): Generator<Refusal> {
  const [first, second] = ["exec", "httpGet", "tcpSocket", "grpc"]
    .map((handler) => probe.at(handler))
    .filter(({ isSet }) => isSet);
  if (first === undefined) yield absent(probe.path, "needs one of exec, httpGet, tcpSocket and grpc");
  if (second) yield invalid(second.path, `cannot be set beside ${first?.path.at(-1)}`);
  if (probe.at("exec").isSet) yield* required(probe.at("exec", "command"));
  yield* portOrName(probe.at("httpGet", "port"));
  yield* portOrName(probe.at("tcpSocket", "port"));
  if (probe.path.at(-1) !== "readinessProbe") yield* within(probe.at("successThreshold"), 0, 1);
}

function* checkResources(resources: Place): Generator<Refusal> {
  for (const [name, request] of resources.entries("requests")) {
    const limit = resources.at("limits", name);
    if (amountOf(request) > amountOf(limit) * (1 + 1e-9))
      yield invalid(request.path, `must not be above its limit, ${limit.text ?? amountOf(limit)}`);
  }
}

function amountOf({ value }: Place): number {
  return amountOfQuantity(value);
}
