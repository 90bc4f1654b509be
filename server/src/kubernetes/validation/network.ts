/** What the API server demands of Services and Ingresses. */
import {
  clash,
  dnsLabel,
  exactlyOne,
  ipAddress,
  labels,
  type Place,
  port,
  portName,
  required,
  subdomain,
  syntax,
  unique,
  within,
} from "./checks";
import type { Refusal } from "./refusal";

export function* checkService(service: Place): Generator<Refusal> {
  const [name, spec] = [service.at("metadata", "name"), service.at("spec")];
  const type = spec.at("type").text ?? "ClusterIP";
  const ports = spec.items("ports");
  yield* serviceName(name);
  if (type === "ExternalName") yield* required(spec.at("externalName"));
  if (spec.at("clusterIP").text !== "None") yield* ipAddress(spec.at("clusterIP"));
  yield* labels(spec.at("selector"));
  if (type !== "ExternalName" && spec.at("clusterIP").text !== "None") yield* required(spec.at("ports"));
  for (const each of ports) {
    if (ports.length > 1) yield* required(each.at("name"));
    yield* [...port(each.at("port")), ...dnsLabel(each.at("name"))];
    if (each.at("targetPort").isSet) yield* port(each.at("targetPort"));
    if (type === "ClusterIP" && each.at("nodePort").isSet)
      yield clash(each.at("nodePort"), [spec.at("type")], "cannot be set where the type is ClusterIP");
  }
  yield* ports.flatMap((each, index) => checkRepeat(each, ports.slice(0, index)));
  yield* unique(ports.map((each) => each.at("name")));
}

function checkRepeat(entry: Place, earlier: readonly Place[]): Refusal[] {
  const keyOf = (each: Place): string =>
    `${JSON.stringify(each.at("port").value)}/${each.at("protocol").text ?? "TCP"}`;
  const first = earlier.find((each) => keyOf(each) === keyOf(entry));
  if (first === undefined || typeof entry.at("port").value !== "number") return [];
  const others = [first.at("port"), first.at("protocol"), entry.at("protocol")];
  return [clash(entry.at("port"), others, `repeats ${keyOf(entry)}`)];
}

function serviceName(name: Place): Refusal[] {
  return [...dnsLabel(name), ...syntax(name, (text) => !/^\d/.test(text), "start with a letter")];
}

export function* checkIngress(ingress: Place): Generator<Refusal> {
  const spec = ingress.at("spec");
  const routes = spec.items("rules").flatMap((rule) => rule.items("http", "paths"));
  const hosts = [
    ...spec.items("rules").map((rule) => rule.at("host")),
    ...spec.items("tls").flatMap((tls) => tls.items("hosts")),
  ];
  yield* hosts.filter(({ text }) => !text?.startsWith("*.")).flatMap(subdomain);
  for (const route of routes) yield* syntax(route.at("path"), (path) => path.startsWith("/"), "start with /");

  // The beta has other fields for a backend, and demands less.
  if (!ingress.at("apiVersion").text?.endsWith("/v1")) return;
  yield* subdomain(spec.at("ingressClassName"));
  yield* spec.items("tls").flatMap((tls) => subdomain(tls.at("secretName")));
  yield* spec.at("defaultBackend").isSet
    ? checkBackend(spec.at("defaultBackend"))
    : required(spec.at("rules"));
  for (const rule of spec.items("rules"))
    if (rule.at("http").isSet) yield* required(rule.at("http", "paths"));
  for (const route of routes) {
    yield* required(route.at("pathType"));
    if (/^(Exact|Prefix)$/.test(route.at("pathType").text ?? "")) yield* required(route.at("path"));
    yield* checkBackend(route.at("backend"));
  }
}

function* checkBackend(backend: Place): Generator<Refusal> {
  const service = backend.at("service");
  yield* exactlyOne(backend, ["service", "resource"]);
  if (!service.isSet) return;
  yield* [...required(service.at("name")), ...serviceName(service.at("name"))];
  yield* [...within(service.at("port", "number"), 0, 65535), ...portName(service.at("port", "name"))];
  yield* exactlyOne(service.at("port"), ["number", "name"]);
}
