/** What the API server demands of a container beyond its schema. */
import { nearestTo } from "../../base/spelling";
import { amountOfQuantity } from "../quantity";
import {
  clash,
  dnsLabel,
  exactlyOne,
  notNegative,
  type Place,
  port,
  portName,
  relativePath,
  required,
  subdomain,
  syntax,
  unique,
  within,
} from "./checks";
import { absent, invalid, type Refusal } from "./refusal";
import { checkSecurityContext } from "./security";

const podField =
  /^(metadata\.(name|namespace|uid|(labels|annotations)\['.+'\])|spec\.(nodeName|host|serviceAccountName)|status\.(host|pod)IPs?)$/;

export function* checkContainer(container: Place, volumes: readonly string[]): Generator<Refusal> {
  yield* required(container.at("name"), container.at("image"));
  yield* dnsLabel(container.at("name"));
  for (const each of container.items("ports")) {
    yield* port(each.at("containerPort"));
    yield* within(each.at("hostPort"), 0, 65535);
    yield* portName(each.at("name"));
  }
  yield* unique(container.items("ports").map((each) => each.at("name")));
  for (const source of container.items("envFrom")) {
    const kinds = ["configMapRef", "secretRef"];
    yield* exactlyOne(source, kinds);
    // The server checks these names as prefixes, which may end in a dash.
    for (const reference of kinds.map((kind) => source.at(kind)))
      if (!reference.at("name").text?.endsWith("-")) yield* checkReference(reference);
  }
  for (const variable of container.items("env")) yield* checkVariable(variable);
  for (const probe of ["livenessProbe", "readinessProbe", "startupProbe"])
    if (container.at(probe).isSet) yield* checkProbe(container.at(probe));
  for (const hook of [container.at("lifecycle", "postStart"), container.at("lifecycle", "preStop")])
    if (hook.isSet) yield* checkHandler(hook, "sleep");
  yield* checkResources(container.at("resources"));
  yield* checkSecurityContext(container.at("securityContext"));

  const mounts = container.items("volumeMounts");
  yield* unique(mounts.map((mount) => mount.at("mountPath")));
  for (const mount of mounts)
    yield* [...required(mount.at("name"), mount.at("mountPath")), ...relativePath(mount.at("subPath"))];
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
  if (variable.at("value").isSet) yield clash(source, [variable.at("value")], "cannot be set beside a value");
  if (source.entries().length === 0) yield absent(source.path, "needs a source, such as secretKeyRef");
  for (const reference of [source.at("secretKeyRef"), source.at("configMapKeyRef")])
    yield* checkReference(reference, "key");
  yield* syntax(
    source.at("fieldRef", "fieldPath"),
    (path) => podField.test(path),
    "be a field that a pod tells its containers, such as metadata.name",
  );
}

function checkReference(reference: Place, ...more: string[]): Refusal[] {
  if (!reference.isSet) return [];
  return [
    ...required(...["name", ...more].map((field) => reference.at(field))),
    ...subdomain(reference.at("name")),
  ];
}

function* checkProbe(probe: Place): Generator<Refusal> {
  yield* checkHandler(probe, "grpc");
  yield* notNegative(probe, "initialDelaySeconds", "periodSeconds", "timeoutSeconds", "failureThreshold");
  const threshold = probe.at("successThreshold");
  yield* probe.path.at(-1) === "readinessProbe"
    ? within(threshold, 0)
    : within(threshold, 0, 1).map(({ path }) => invalid(path, "must be 1 in any but a readiness probe"));
  yield* within(probe.at("terminationGracePeriodSeconds"), 1);
}

/** A probe and a lifecycle hook each have one kind of action that the other lacks. */
function* checkHandler(handler: Place, own: "grpc" | "sleep"): Generator<Refusal> {
  yield* exactlyOne(handler, ["exec", "httpGet", "tcpSocket", own]);
  if (handler.at("exec").isSet) yield* required(handler.at("exec", "command"));
  for (const action of ["httpGet", "tcpSocket", own])
    if (action !== "sleep" && handler.at(action).isSet) yield* port(handler.at(action, "port"));
  for (const header of handler.items("httpGet", "httpHeaders")) {
    yield* required(header.at("name"));
    yield* syntax(
      header.at("name"),
      (name) => /^[-A-Za-z0-9]+$/.test(name),
      "have only letters, digits and -",
    );
  }
}

function* checkResources(resources: Place): Generator<Refusal> {
  for (const [, amount] of [...resources.entries("requests"), ...resources.entries("limits")])
    if (amountOf(amount) < 0)
      yield invalid(amount.path, `must be at least 0, not ${amount.text ?? amountOf(amount)}`);
  for (const [name, request] of resources.entries("requests")) {
    const limit = resources.at("limits", name);
    if (amountOf(request) > amountOf(limit) * (1 + 1e-9))
      yield clash(request, [limit], `must not be above its limit, ${limit.text ?? amountOf(limit)}`);
  }
}

function amountOf({ value }: Place): number {
  return amountOfQuantity(value);
}
