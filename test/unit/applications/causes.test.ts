import assert from "node:assert/strict";
import { checkDiagnostics } from "../../support/core";
import { application, definition } from "../../support/sources";
import { definitions, problemsOf } from "./support";

const more = {
  "job.cue": definition(
    "component",
    "job",
    `output: {
      apiVersion: "v1"
      kind: "Pod"
      metadata: annotations: revision: "r\\(context.revision)"
      spec: containers: [{
        name: context.name
        image: "shop"
        resources: {limits: memory: parameter.memory, requests: memory: parameter.memory}
        if parameter.mount != _|_ {volumeMounts: [{name: parameter.mount, mountPath: "/data"}]}
        if parameter.ports != _|_ {
          ports: [for each in parameter.ports {containerPort: each.port, name: *"p\\(each.port)" | string}]
        }
      }]
    }
    parameter: {
      memory: *"1Gi" | string
      mount?: string
      ports?: [...{port: int}]
      size: *1 | int & >0 & <=10
      disk: *"1Gi" | =~"Gi$"
      zone: *"auto" | =~"^eu"
      check?: {host: string & !=""}
      mode: *"tls" | "plain"
      if mode == "tls" && size == 2 {cert: string}
    }`,
  ),
  "side.cue": definition(
    "trait",
    "side",
    `patch: spec: {
      // +patchKey=name
      containers: [{name: "side", image: "log"}]
    }`,
  ),
  "only.cue": definition("trait", "only", "patch: spec: containers: [{tty: true}]"),
  "edit.cue": definition(
    "trait",
    "edit",
    "parameter: operations: [...{...}]\n// +patchStrategy=jsonPatch\npatch: parameter",
  ),
  "apply.cue": definition(
    "workflow-step",
    "apply",
    "apply: kube.#Apply & {$params: parameter}\nparameter: value: {...}",
    {
      imports: 'import "vela/kube"',
    },
  ),
  "wait.cue": definition("workflow-step", "wait", 'text: "for \\(parameter.time)"\nparameter: time?: string'),
};

const check = (spec: string) => checkDiagnostics({ ...definitions, ...more, "app.yaml": application(spec) });

suite("each fault of an Application, once and at its cause", () => {
  test("a default that hangs on a deferred property is no hole of the template's", () =>
    check(`
  components:
    - {name: a, type: job, properties: {ports: [{}]}, inputs: [{from: context.name, parameterKey: "ports[0].port"}]}`));

  test("an input may supply a kind, a version or part of a patch", () =>
    check(`
  components:
    - {name: a, type: object, properties: {apiVersion: v1}, inputs: [{from: context.name, parameterKey: kind}]}
    - {name: b, type: object, properties: {kind: Secret}, inputs: [{from: context.name, parameterKey: apiVersion}]}
    - name: c
      type: job
      traits: [{type: edit, properties: {operations: [{op: remove}]}}]
      inputs: [{from: context.name, parameterKey: "traits[0].properties.operations[0].path"}]`));

  test("an input may decide what is required, and add what a JSON patch removes", () =>
    check(`
  components:
    - {name: a, type: job, properties: {size: 2}, inputs: [{from: context.name, parameterKey: mode}]}
    - name: b
      type: job
      traits: [{type: edit, properties: {operations: [{op: remove, path: /spec/containers/0/ports}]}}]
      inputs: [{from: context.name, parameterKey: ports}]`));

  test("a template that reads context.revision still needs its volumes", () =>
    check(`
  components:
    - {name: a, type: job, properties: {mount: data}}
    #                                          ^^^^ error missing-volume`));

  test("one value gives one error, however many fields it spoils", () =>
    check(`
  components:
    - {name: a, type: job, properties: &p {memory: 1GB}}
    #                                              ^^^ error refused-object: must be a quantity
    - {name: B_, type: job, properties: *p, traits: [{type: service, properties: {app: c}}]}
    #        ^^ error refused-object
    - {name: c, type: web, properties: {image: shop}}`));

  test("a placement's namespace is refused where it is named", () =>
    check(`
  components: [{name: a, type: job}, {name: b, type: job}]
  policies:
    - {name: p, type: topology, properties: {clusters: [local], namespace: P_1}}
    #                                                                      ^^^ error refused-object: metadata.namespace`));

  test("a refused property does not hide a missing one", () =>
    check(`
  components:
    - name: a
      type: job
      properties:
        memory: 1
        #       ^ error invalid-property
        check: {}
      # ^^^^^ warning missing-property: check.host (string & !="")`));

  test("nothing is missing under the default of a refused property", () =>
    check(`
  components:
    - {name: a, type: job, properties: {size: 2, mode: 1}}
    #                                                  ^ error invalid-property`));

  test("a trait that fails does not hide the component's fault", () =>
    check(`
  components:
    - name: a
      type: job
      properties: {memory: 1GB}
      #                    ^^^ error refused-object
      traits: [{type: auto, properties: {owner: 1}}]
      #                                         ^ error invalid-property`));

  for (const policies of ["[]", "[{name: p, type: topology, properties: {clusters: [x, z]}}]"])
    test(`two objects of one name in one placement, with the policies ${policies}`, () =>
      check(`
  components:
    - {name: a, type: web, properties: {image: shop}, traits: [{type: service}]}
    - {name: b, type: object, properties: {apiVersion: v1, kind: ConfigMap, metadata: {name: a}}}
    - {name: c, type: object, properties: {apiVersion: v1, kind: ConfigMap, metadata: {name: a}}}
    #                 ^^^^^^ warning duplicate-name: by the component b, and again by the component c
  policies: ${policies}`));

  test("objects of one name may go to different namespaces", () =>
    check(`
  components:
    - {name: b, type: object, properties: {apiVersion: v1, kind: ConfigMap, metadata: {name: a}}}
    - {name: c, type: object, properties: {apiVersion: v1, kind: ConfigMap, metadata: {name: a}}}
  workflow:
    steps:
      - {name: b, type: apply-component, properties: {component: b}}
      - {name: c, type: apply-component, properties: {component: c, namespace: other}}`));

  test("the object that a step applies is checked, and need not be whole", () =>
    check(`
  components: []
  workflow:
    steps:
      - name: a
        type: apply
        properties:
          value: {apiVersion: apps/v1, kind: Deployment, spec: {replicas: many, pasued: true}}
          #                                                               ^^^^ error refused-object: must be an integer
          #                                                                     ^^^^^^ warning unknown-kubernetes-field`));

  test("an override must give the properties of a trait that it adds, and of no other", async () => {
    const messages = async (traits: string) =>
      (
        await problemsOf(
          application(`
  components: [{name: a, type: web, properties: {image: shop}, traits: ${traits}}]
  policies: [{name: o, type: override, properties: {components: [{name: a, traits: [{type: auto}]}]}}]`),
        )
      ).problems.flatMap(({ code, message }) => (code === "missing-property" ? [message] : []));
    assert.deepEqual(await messages("[]"), ["The required property owner (string) is missing."]);
    assert.deepEqual(await messages("[{type: auto, properties: {owner: me}}]"), []);
  });

  for (const [op, words] of Object.entries({
    add: "has no place for /a/b",
    remove: "has nothing at /a/b",
    replace: "has nothing at /a/b",
    test: "at /a/b",
  }))
    test(`a JSON patch fails on its operation: ${op}`, () =>
      check(`
  components:
    - name: a
      type: job
      traits:
        - type: edit
          properties:
            operations:
              - {path: /spec/hostname, op: add, value: a}
              - {path: /a/b, op: ${op}, value: 1}
              #        ^^^^ error patch-conflict: ${words}`));

  test("a conflict with a list names the trait that made it longer", () =>
    check(`
  components:
    - {name: a, type: job, traits: [{type: side}, {type: only}]}
    #                                                    ^^^^ error patch-conflict: template of job and the patch of the trait side`));

  test("an optional property that is needed is asked for", () =>
    check(`
  components: []
  workflow:
    steps: [{name: a, type: wait}]
    #                       ^^^^ error unguarded-optional: Set time: wait fails without it.`));

  test("a default is offered only if its bound does not cover it", () =>
    check(`
  components:
    - {name: a, type: job, properties: {size: 11}}
    #                                         ^^ error invalid-property: size must satisfy <=10
    - {name: b, type: job, properties: {disk: xx}}
    #                                         ^^ error invalid-property: disk must satisfy =~"Gi$"
    - {name: c, type: job, properties: {zone: us}}
    #                                         ^^ error invalid-property: zone must be "auto" or satisfy`));
});
