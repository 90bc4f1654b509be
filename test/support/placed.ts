/** Definitions that show where they are rendered, and Applications made of them. */
import { application, definition } from "./sources";

const witness = definition(
  "component",
  "witness",
  `output: {
    apiVersion: "v1"
    kind: "ConfigMap"
    metadata: name: context.name + context.replicaKey
    if parameter.home != _|_ {metadata: namespace: parameter.home}
    data: {word: parameter.word, place: "\\(context.cluster)/\\(context.namespace)"}
  }
  if parameter.role {
    outputs: role: {apiVersion: "rbac.authorization.k8s.io/v1", kind: "ClusterRole", metadata: name: "reader"}
  }
  parameter: {word: *"plain" | string, home?: string, role: *false | bool}`,
);

const secret =
  'outputs: key: {apiVersion: "v1", kind: "Secret", metadata: name: "key-\\(context.namespace)"}';
const stamp =
  'patch: data: (parameter.key): parameter.value\nparameter: {key: string, value: *"set" | string}';

export const witnesses = {
  "witness.cue": witness,
  "stamp.cue": definition("trait", "stamp", stamp),
  "on-hub.cue": definition("trait", "on-hub", secret, { attributes: "controlPlaneOnly: true" }),
  "manager.cue": definition("trait", "manager", secret, { attributes: "manageWorkload: true" }),
  "memo.cue": definition("policy", "memo", 'output: {apiVersion: "v1", kind: "ConfigMap"}'),
};

export interface Parts {
  components?: string[];
  policies?: string[];
  steps?: string[];
}

export function placed({ components = [component("web")], policies = [], steps }: Parts) {
  const list = (items: string[], indent: string) =>
    items.map((item) => `\n${indent}- ${item}`).join("") || " []";
  const workflow = steps ? `\n  workflow:\n    steps:${list(steps, "      ")}` : "";
  return application(
    `\n  components:${list(components, "    ")}\n  policies:${list(policies, "    ")}${workflow}`,
  );
}

export function component(name: string, more = "") {
  return `{name: ${name}, type: witness, ${more}}`;
}

/** A policy or a step. */
export function entry(name: string, type: string, properties: string) {
  return `{name: ${name}, type: ${type}, properties: {${properties}}}`;
}

export function topology(namespace: string, clusters = "local") {
  return entry(namespace, "topology", `clusters: [${clusters}], namespace: ${namespace}`);
}

export function override(word: string, more = "") {
  return entry(word, "override", `components: [{properties: {word: ${word}, ${more}}}]`);
}

export function deploy(name: string, policies: string) {
  return entry(name, "deploy", `policies: [${policies}]`);
}
