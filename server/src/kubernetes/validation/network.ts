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
  yield* checkRepeats(ports);
  yield* unique(ports.map((each) => each.at("name")));
}

function* checkRepeats(ports: readonly Place[]): Generator<Refusal> {
  const firsts = new Map<string, Place>();
  for (const each of ports) {
    const [number, protocol] = [each.at("port"), each.at("protocol")];
    if (typeof number.value !== "number") continue;
    const key = `${number.value}/${protocol.text ?? "TCP"}`;
    const first = firsts.get(key);
    if (first) yield clash(number, [first.at("port"), first.at("protocol"), protocol], `repeats ${key}`);
    else firsts.set(key, each);
  }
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
