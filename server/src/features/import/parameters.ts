/** Makes parameters of images, replicas and ports, and has all that repeats a port follow it. */
import { type Json, type JsonPath, listAt, objectAt, startsWith, stringAt, valueAt } from "../../base/json";
import { camelCase, freeName } from "../identifiers";
import { patternOf } from "../paths";
import type { Manifest, Pod } from "./manifest";
import { affixesOf } from "./names";
import { referredAt } from "./references";

export interface Parameter {
  readonly name: string;
  readonly usage: string;
  readonly value: string | number;
}

/** The expression for each number of a port. */
type Ports = Map<Json | undefined, string>;

/** `all` starts with the workload, whose parameters get the short names. */
export function useParameters(all: readonly Manifest[]): Parameter[] {
  const finder = new Finder(all);
  const services = all.filter(({ apiVersion, kind }) => apiVersion === "v1" && kind === "Service");
  for (const manifest of all) finder.inWorkload(manifest);
  for (const service of services) finder.inService(service, services.length > 1);
  for (const manifest of all) finder.inRoutes(manifest);
  for (const policy of all.filter(({ kind }) => kind === "NetworkPolicy")) finder.inNetworkPolicy(policy);
  return finder.parameters;
}

class Finder {
  readonly parameters: Parameter[] = [];
  private readonly ports = new Map<Pod | Manifest, Ports>();

  constructor(private readonly all: readonly Manifest[]) {}

  inWorkload(manifest: Manifest): void {
    const { kind, pods } = manifest;
    const prefix = manifest === this.all[0] ? "" : this.shortName(manifest.name) || kind;
    const subject = prefix ? `the ${prefix} ${kind}` : `the ${kind}`;
    // An operator's kind often has an image of its own, and no pod.
    this.add(manifest, ["spec", "image"], "string", [prefix, "image"], `The image of ${subject}`);
    for (const pod of pods) this.inPod(manifest, pod, prefix);
    this.add(manifest, ["spec", "replicas"], "number", [prefix, "replicas"], `How many pods ${subject} runs`);

    for (const { path, value } of manifest.places) {
      if (path.at(-1) !== "prometheus.io/port" || typeof value !== "string") continue;
      const port = pods.map((pod) => this.ports.get(pod)?.get(Number(value))).find(Boolean);
      if (port && String(Number(value)) === value) manifest.replace(path, `"\\(${port})"`);
    }
  }

  private inPod(manifest: Manifest, pod: Pod, outer: string): void {
    const { object } = manifest;
    const paths = ["containers", "initContainers"].flatMap((key) => itemsAt(manifest, [...pod.path, key]));
    const nameAt = (path: JsonPath): string => stringAt(object, ...path, "name") ?? "";
    const main = paths.find((path) => nameAt(path) === manifest.name) ?? paths[0];
    const ports: Ports = new Map();
    this.ports.set(pod, ports);

    for (const path of paths.toSorted((a, b) => Number(b === main) - Number(a === main))) {
      const prefix = [outer, path === main ? "" : this.shortName(nameAt(path))];
      const subject = ["the", ...prefix, "container"].filter(Boolean).join(" ");
      this.add(manifest, [...path, "image"], "string", [...prefix, "image"], `The image of ${subject}`);
      const items = itemsAt(manifest, [...path, "ports"]);
      for (const item of items) {
        const name = items.length > 1 ? nameAt(item) : "";
        const usage = `The ${name && `${name} `}port that ${subject} listens on`;
        this.addPort(manifest, [...item, "containerPort"], ports, [...prefix, name, "port"], usage);
        if (valueAt(object, ...item, "hostPort") === valueAt(object, ...item, "containerPort"))
          follow(manifest, [...item, "hostPort"], ports);
      }
    }
    for (const { path } of manifest.places) {
      const isInPod = startsWith(path, pod.path);
      if (isInPod && /\.(httpGet|tcpSocket|grpc)\.port$/.test(patternOf(path))) follow(manifest, path, ports);
    }
  }

  inService(service: Manifest, hasPeers: boolean): void {
    const { object } = service;
    const targets = this.portsSelectedBy(service, ["spec", "selector"]);
    const ports: Ports = new Map();
    this.ports.set(service, ports);

    const short = hasPeers ? this.shortName(service.name) : "";
    const subject = short ? `the ${short} Service` : "the Service";
    const prefix = service === this.all[0] ? [] : [short, /(service|svc)$/.test(short) ? "" : "service"];
    const items = itemsAt(service, ["spec", "ports"]);
    for (const item of items) {
      const name = items.length > 1 ? (stringAt(object, ...item, "name") ?? "") : "";
      const kind = `${name && `${name} `}port`;
      const [port, target = port] = ["port", "targetPort"].map((key) => valueAt(object, ...item, key));
      const shared = port === target ? targets.get(port) : undefined;
      if (shared) ports.set(port, shared);
      this.addPort(service, [...item, "port"], ports, [...prefix, name, "port"], `The ${kind} of ${subject}`);
      const usage = `The ${kind} of the pods behind ${subject}`;
      const known = port === target ? ports : targets;
      this.addPort(service, [...item, "targetPort"], known, [short, name, "targetPort"], usage);
    }
  }

  /** An Ingress or a route gives a Service's port beside its name. */
  inRoutes(manifest: Manifest): void {
    for (const { path } of manifest.places) {
      if (path.at(-1) !== "name" && path.at(-1) !== "serviceName") continue;
      const service = referredAt(manifest, path, this.all);
      const ports = service && this.ports.get(service);
      for (const steps of [["port"], ["port", "number"], ["servicePort"]])
        if (ports) follow(manifest, [...path.slice(0, -1), ...steps], ports);
    }
  }

  inNetworkPolicy(policy: Manifest): void {
    const ports = this.portsSelectedBy(policy, ["spec", "podSelector", "matchLabels"]);
    for (const { path } of policy.places)
      if (patternOf(path) === "spec.ingress.*.ports.*.port") follow(policy, path, ports);
  }

  /** Where the labels at `path` select several workloads, no one port is the one to follow. */
  private portsSelectedBy(manifest: Manifest, path: JsonPath): Ports {
    const selector = Object.entries(objectAt(manifest.object, ...path) ?? {});
    const [pod, ...others] = this.all
      .flatMap((each) => (each.isBeside(manifest) ? each.pods : []))
      .filter(({ labels }) => selector.length > 0 && selector.every(([key, value]) => labels[key] === value));
    return new Map(pod && others.length === 0 ? this.ports.get(pod) : []);
  }

  /** A number that is in `ports` already, as for TCP and UDP, keeps its one parameter. */
  private addPort(manifest: Manifest, path: JsonPath, ports: Ports, words: string[], usage: string): void {
    const number = valueAt(manifest.object, ...path);
    const expression = ports.get(number) ?? this.add(manifest, path, "number", words, usage);
    if (expression) ports.set(number, expression);
    follow(manifest, path, ports);
  }

  private add(
    manifest: Manifest,
    path: JsonPath,
    type: "string" | "number",
    words: readonly string[],
    usage: string,
  ): string | undefined {
    const value = valueAt(manifest.object, ...path);
    if (typeof value !== "string" && typeof value !== "number") return undefined;
    if (type === "string" ? typeof value !== "string" : !Number.isSafeInteger(value)) return undefined;
    const name = freeName([camelCase(words)], (each) => this.parameters.some((other) => other.name === each));
    this.parameters.push({ name, usage, value });
    manifest.replace(path, `parameter.${name}`);
    return `parameter.${name}`;
  }

  /** `db` for `web-db`. */
  private shortName(name: string): string {
    return (affixesOf(name, this.all[0]?.name ?? "")?.join("") ?? name).replace(/^-|-$/g, "");
  }
}

function itemsAt({ object }: Manifest, path: JsonPath): JsonPath[] {
  return listAt(object, ...path).map((_, index) => [...path, index]);
}

function follow(manifest: Manifest, path: JsonPath, ports: Ports): void {
  const expression = ports.get(valueAt(manifest.object, ...path));
  if (expression) manifest.replace(path, expression);
}
