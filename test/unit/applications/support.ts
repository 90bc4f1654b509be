import assert from "node:assert/strict";
import { applyEdits } from "../../../server/src/base/edit";
import { diagnoseFile } from "../../../server/src/features/diagnostics";
import { checkDiagnostics, projectOf } from "../../support/core";
import { application, definition } from "../../support/sources";

const trait = (name: string, template: string, attributes = "") =>
  definition("trait", name, template, { attributes });

export const definitions = {
  "web.cue": definition(
    "component",
    "web",
    `output: {
      apiVersion: "apps/v1"
      kind: "Deployment"
      spec: {
        replicas: parameter.replicas
        selector: matchLabels: app: context.name
        template: {
          metadata: labels: app: context.name
          spec: containers: [{
            name: context.name
            image: parameter.image
            imagePullPolicy: parameter.pull
            if parameter.cpu != _|_ {resources: limits: cpu: parameter.cpu}
            if parameter.env != _|_ {env: parameter.env}
            if parameter.ports != _|_ {ports: [for each in parameter.ports {containerPort: each.port}]}
            if parameter.mount != _|_ {volumeMounts: [{name: parameter.mount, mountPath: "/data"}]}
            if parameter.legacy != _|_ {workingDir: parameter.legacy}
          }]
        }
      }
    }
    parameter: {
      image: string
      replicas: *1 | int & >=0
      pull: *"Always" | "Never"
      cpu?: string
      mount?: string
      debug?: bool
      tag?: string | bool | number
      fileMode?: int
      env?: [...{name: string, value?: string}]
      ports?: [...{port: int}]
      extra?: {colour?: string, ...}
      probe?: #Probe
      store?: {
        type: *"disk" | "cloud"
        if type == "cloud" {bucket?: string}
      }
    }
    #Probe: {path?: string}`,
  ),
  "object.cue": definition("component", "object", "output: parameter\nparameter: {}"),
  "service.cue": trait(
    "service",
    `outputs: service: {
      apiVersion: "v1"
      kind: "Service"
      metadata: name: context.name
      spec: {selector: app: parameter.app, ports: [{port: parameter.port}]}
    }
    parameter: {app: *context.name | string, port: *80 | int, note?: string}`,
  ),
  "scale.cue": trait(
    "scale",
    "patch: spec: minReadySeconds: parameter.wait\nparameter: {wait: int}",
    'appliesToWorkloads: ["deployments.apps"], conflictsWith: ["auto"]',
  ),
  "auto.cue": trait("auto", 'patch: metadata: labels: auto: "1"\nparameter: {owner: string}'),
  "read.cue": definition(
    "workflow-step",
    "read",
    `output: kube.#Read & {$params: value: {apiVersion: "v1", kind: "ConfigMap", metadata: name: parameter.name}}
    summary: text: "done"
    parameter: name: *"settings" | string`,
    { imports: 'import "vela/kube"' },
  ),
  "deploy.cue": definition(
    "workflow-step",
    "deploy",
    "parameter: {policies: [...string], parallelism?: int}",
  ),
  "deploy2env.cue": definition("workflow-step", "deploy2env", "parameter: {policy: string, env: string}"),
};

/** `spec` is YAML with marks; see marks.ts. */
export function check(spec: string) {
  return checkDiagnostics({ ...definitions, "app.yaml": application(spec) });
}

/** The lines, indented by eight, are the properties of a `web` component. */
export function checkProperties(lines: string) {
  return check(withProperties(lines));
}

export function withProperties(lines: string) {
  return `\n  components:\n    - name: a\n      type: web\n      properties:${lines}`;
}

/** For a workflow that is not there to deploy every component. */
export const mayLeaveOut = "# vela-ls-file: unused-component=off";

/** The lines, indented by six, are the steps of an Application with the components `a` and `b`. */
export function withSteps(lines: string) {
  const components = ["a", "b"].map(
    (name) => `\n    - {name: ${name}, type: web, properties: {image: shop}}`,
  );
  return `\n  components:${components.join("")}\n  workflow:\n    steps: ${mayLeaveOut}${lines}`;
}

export async function problemsOf(text: string, name = "app.yaml") {
  const { core, file } = projectOf({ ...definitions, [name]: text });
  return { file, problems: await diagnoseFile(core, file) };
}

/** After the first fix the text has `expected` in it, and nothing else is wrong. */
export async function checkFixed(spec: string, expected: string) {
  const { file, problems } = await problemsOf(application(spec));
  assert.ok(problems[0]?.fixes?.[0], `There is no fix for: ${problems[0]?.message}`);
  const fixed = applyEdits(file.source.text, problems[0].fixes[0].edits);
  assert.ok(fixed.includes(expected), fixed);
  const left = (await problemsOf(fixed)).problems.filter(({ code }) => code !== "refused-object");
  assert.deepEqual(
    left.map(({ message }) => message),
    [],
  );
}
