/** The component that a trait is put on when it is previewed alone. */
import { type JsonObject, stringAt, stringifyJson, stringsAt, valueAt, withValueAt } from "../../base/json";
import { MappedText } from "../../base/mapped-text";
import { Code } from "../../cue/engine/code";
import { fieldsNamed, labelName } from "../../cue/syntax/tree";
import { isNameOf } from "../../kubernetes/kinds";
import { deployment, smallWorkload, type WorkloadKind, workloadKinds } from "../../kubernetes/workloads";
import type { Stored } from "../definition/stored";
import type { Use } from "./component";
import type { Owner } from "./metadata";

const image = "nginx:1.27";

/** A trait may go by `context.componentType`, so a stand-in passes for the built-in type of its kind. */
const componentTypes: Readonly<Record<string, string>> = {
  Deployment: "webservice",
  StatefulSet: "statefulset",
  DaemonSet: "daemon",
  Job: "task",
  CronJob: "cron-task",
};

export interface StandIn {
  readonly use: Use;
  readonly workload: JsonObject;
  /** The trait does not name this kind. */
  readonly isGuess?: boolean;
}

/** For a trait that builds on what a bare container lacks. A bare one comes first, as it conflicts with less. */
const furnishings = {
  command: ["nginx"],
  args: ["-g", "daemon off;"],
  env: [{ name: "MODE", value: "production" }],
  ports: [{ name: "http", containerPort: 80, protocol: "TCP" }],
  resources: { requests: { cpu: "100m", memory: "128Mi" } },
};

/** For each kind that the trait applies to, the most fitting first: a bare one, then a furnished one. */
export function standInsFor(trait: Stored, owner: Owner): [StandIn, ...StandIn[]] {
  const patterns = stringsAt(trait.resource, "spec", "appliesToWorkloads");
  const named = [...new Set(patterns.flatMap(kindsMatching))];
  const [first = deployment, ...others] = named.length > 0 ? named : workloadKinds;
  const isGuess = named.length === 0 || patterns.includes("*");
  const pair = (kind: WorkloadKind): [StandIn, StandIn] => [
    { ...standIn(kind, false, trait, owner), isGuess },
    { ...standIn(kind, true, trait, owner), isGuess },
  ];
  return [...pair(first), ...others.flatMap(pair)];
}

function kindsMatching(pattern: string): readonly WorkloadKind[] {
  if (pattern.startsWith("*"))
    return workloadKinds.filter(({ resource }) => resource.endsWith(pattern.slice(1)));
  const known = workloadKinds.filter(
    (each) => isNameOf(pattern, each) || componentTypes[each.kind] === pattern,
  );
  const [, name, group] = /^([a-zA-Z0-9]+)\.(.+)$/.exec(pattern) ?? [];
  if (known.length > 0 || name === undefined) return known;
  // Some write the kind for the resource: `HelmRelease.helm.toolkit.fluxcd.io`.
  const singular = /^[A-Z]/.test(name) ? name : name.replace(/ies$/, "y").replace(/s$/, "");
  const kind = singular.charAt(0).toUpperCase() + singular.slice(1);
  return [{ resource: pattern, apiVersion: `${group}/v1`, kind }];
}

function standIn(
  kind: WorkloadKind,
  furnished: boolean,
  trait: Stored,
  { application, name }: Owner,
): StandIn {
  const labels = { "app.oam.dev/name": application.name, "app.oam.dev/component": name };
  const bare = smallWorkload(kind, { name, image, ...(furnished && furnishings) }, labels);
  const isScalable = kind.kind !== "DaemonSet" && valueAt(bare, "spec", "selector") !== undefined;
  const workload =
    furnished && isScalable ? (withValueAt(bare, ["spec", "replicas"], 1) as JsonObject) : bare;
  const service = {
    apiVersion: "v1",
    kind: "Service",
    metadata: { name },
    spec: { selector: labels, ports: [{ port: 80 }] },
  };
  const outputs = { ...patchedOutputs(trait), ...(furnished && { "stand-in": service }) };
  return standInOf(workload, outputs, trait);
}

/** A component that renders just these objects. */
export function standInOf(workload: JsonObject, outputs: JsonObject, trait: Stored): StandIn {
  const text = stringifyJson({ output: workload, outputs }).slice(1, -1);
  const template = Code.of(MappedText.ofFile(trait.definition.location.uri, text));
  const definition = { ...trait.definition, kind: "component" as const };
  const stored: Stored = { definition, resource: {}, template, status: {} };
  const type = stringAt(componentTypes, stringAt(workload, "kind") ?? "") ?? "stand-in";
  return { workload, use: { stored, type, properties: { image } } };
}

/** An empty object for each key of `patchOutputs` that is not the trait's own, so that its patch shows. */
function patchedOutputs({ template }: Stored): JsonObject {
  const keysOf = (block: string): string[] =>
    fieldsNamed(template?.syntax.decls ?? [], block)
      .flatMap(({ value }) => (value.kind === "struct" ? value.decls : []))
      .flatMap((decl) => (decl.kind === "field" ? (labelName(decl.label) ?? []) : []));
  const own = keysOf("outputs");
  const foreign = keysOf("patchOutputs").filter((key) => !own.includes(key));
  return Object.fromEntries(foreign.map((key) => [key, { kind: "StandIn", metadata: { name: key } }]));
}
