import { checkDiagnostics } from "../../support/core";
import { check, checkFixed, definitions, withSteps } from "./support";

const checkSteps = (lines: string) => check(withSteps(lines));

suite("the names in an Application", () => {
  test("components, policies and outputs are unique", () =>
    check(`
  components:
    - {name: a, type: web, properties: {image: shop}, outputs: [{name: x, valueFrom: output}]}
    - {name: a, type: web, properties: {image: shop}, outputs: [{name: x, valueFrom: output}]}
    #        ^ error duplicate-name
    #                                                                  ^ warning duplicate-name
  policies:
    - {name: p, type: debug}
    - {name: p, type: debug}
    #        ^ warning duplicate-name`));

  test("a sub-step shares its names with the steps", () =>
    checkSteps(`
      - {name: s, type: suspend}
      - {name: g, type: step-group, subSteps: [{name: s, type: suspend}]}
      #                                               ^ error duplicate-name`));

  test("two traits cannot add one output", () =>
    check(`
  components:
    - name: a
      type: web
      properties: {image: shop}
      traits: [{type: service}, {type: service}]
      #                                ^^^^^^^ error duplicate-name: outputs.service`));

  test("what is waited for must exist", () =>
    check(`
  components:
    - {name: store, type: web, properties: {image: db}, outputs: [{name: host, valueFrom: output.metadata.name}]}
    - name: a
      type: web
      dependsOn: [stoer]
      #           ^^^^^ error unknown-name: Did you mean store?
      inputs: [{from: hots, parameterKey: image}, {from: context.name, parameterKey: mount}]
      #               ^^^^ error unknown-name: Did you mean host?`));

  test("a step waits for a step, also by its component's name", () =>
    checkSteps(`
      - {name: first, type: apply-component, properties: {component: a}}
      - {name: second, type: apply-component, properties: {component: c}, dependsOn: [a, frist]}
      #                                                               ^ error unknown-name: no component named c
      #                                                                                  ^^^^^ error unknown-name: Did you mean first?`));

  test("a cycle of components is told once, with its path", () =>
    check(`
  components:
    - {name: a, type: web, properties: {image: shop}, dependsOn: [b], outputs: [{name: x, valueFrom: output.kind}]}
    #                                                             ^ error dependency-cycle: a depends on b, which takes an input from a
    - {name: b, type: web, inputs: [{from: x, parameterKey: image}]}`));

  test("waiting for a later step is a cycle only step by step", async () => {
    const steps = (mark: string) => `
      - {name: s, type: suspend, dependsOn: [t]}${mark}
      - {name: t, type: suspend}`;
    await checkSteps(
      steps(`\n      #${" ".repeat(38)}^ error dependency-cycle: s depends on t, which runs after s`),
    );
    await checkSteps(`${steps("")}\n    mode: {steps: DAG}`);
  });

  test("a sub-step cannot wait for its group", () =>
    checkSteps(`
      - {name: g, type: step-group, subSteps: [{name: s, type: suspend, dependsOn: [g]}]}
      #                                                                             ^ error dependency-cycle: which contains s`));

  test("an override's name must not catch more than it says", async () => {
    const spec = (name: string, mark = "") => `
  components:
    - {name: web, type: web, properties: {image: shop}}
    - {name: web-api, type: web, properties: {image: shop}}
  policies:
    - {name: o, type: override, properties: {components: [{name: ${name}, properties: {replicas: 2}}]}}${mark}`;
    await check(spec("web", `\n    #${" ".repeat(60)}^^^ warning broad-override: also matches web-api`));
    await check(spec("web*"));
    await checkFixed(spec("web"), "name: ^web$");
  });

  test("a Workflow resource is checked alone", () =>
    checkDiagnostics({
      ...definitions,
      "flow.yaml": `apiVersion: core.oam.dev/v1alpha1
kind: Workflow
metadata: {name: release}
steps:
  - {name: s, type: read, properties: {nmae: x}, timeout: soon, dependsOn: [t]}
  #                                    ^^^^ warning unknown-property
  #                                                       ^^^^ error invalid-timeout
  #                                                                         ^ error unknown-name
  - {name: u, type: raed, inputs: [{from: elsewhere}]}
  #                 ^^^^ error unknown-type
  - {name: v, type: apply-component, properties: {component: any}}`,
    }));
});

suite("a step's timeout, if and valueFrom", () => {
  for (const [written, fixed] of [
    ["1d", "24h"],
    ["30", "30s"],
    ["5 min", "5m"],
    ["1day 2h", "24h2h"],
  ])
    test(`the timeout ${written} becomes ${fixed}`, () =>
      checkFixed(withSteps(`\n      - {name: s, type: suspend, timeout: ${written}}`), `timeout: ${fixed}}`));

  const withCondition = (condition: string, mark = "") =>
    withSteps(`
      - {name: first-look, type: read, outputs: [{name: text, valueFrom: summary.text}]}
      - name: s
        type: suspend
        timeout: 1h30m
        inputs: [{from: text}]
        if: ${condition}${mark && `\n        #   ${mark}`}`);

  for (const condition of [
    "always",
    'status["first-look"].failed || inputs.text == "a"',
    'context.name != "x"',
    "len(inputs.text) > 0",
    '"false"',
  ])
    test(`${condition} is a condition`, () => check(withCondition(condition)));

  for (const [condition, mark] of [
    ["status.first-look.failed", '       ^^^^^^^^^^ error invalid-condition: Write ["first-look"]'],
    ["status.nobody.failed", "       ^^^^^^ error invalid-condition: no such step"],
    ["status.s.sucess", "         ^^^^^^ error invalid-condition: no field sucess"],
    ["inputs.txet", "       ^^^^ error invalid-condition: Did you mean text?"],
    ["steps.s.failed", "^^^^^ error invalid-condition: cannot read steps"],
    ["status.s.failed &&", "^^^^^^^^^^^^^^^^^^ error invalid-condition: no CUE expression"],
    ["status.s.phase", "^^^^^^^^^^^^^^ error invalid-condition: true or false"],
    ["Always", "^^^^^^ error invalid-condition: Did you mean always?"],
  ])
    test(`${condition} is none`, () => check(withCondition(condition, mark)));

  test("a fix puts a hyphenated name in brackets, inside quotes too", () =>
    checkFixed(withCondition('"status.first-look.failed"'), '"status[\\"first-look\\"].failed"'));

  test("a valueFrom names something in its step", () =>
    checkSteps(`
      - name: s
        type: read
        outputs:
          - {name: a, valueFrom: output.$returns.value.data.host}
          - {name: b, valueFrom: output.value.data.host}
          - {name: c, valueFrom: 'summary.text + context.name'}
          - {name: d, valueFrom: sumary.text}
          #                      ^^^^^^ warning invalid-output: Did you mean summary?
          - {name: e, valueFrom: output.$returns.valeu}
          #                                      ^^^^^ warning invalid-output: Did you mean value?`));

  test("a component's valueFrom reads its live objects", () =>
    check(`
  components:
    - name: a
      type: web
      properties: {image: shop}
      traits: [{type: service}]
      outputs:
        - {name: a, valueFrom: outputs.service.spec.clusterIP}
        - {name: b, valueFrom: outputs.ingress.spec}
        #                              ^^^^^^^ warning invalid-output: There is service
        - {name: c, valueFrom: output.status.readyReplica}
        #                                    ^^^^^^^^^^^^ warning invalid-output: Did you mean readyReplicas?`));

  test("an output has a type that the property which it feeds takes", () =>
    check(`
  components:
    - name: a
      type: web
      properties: {image: shop}
      traits: [{type: service}]
      outputs:
        - {name: ready, valueFrom: output.status.readyReplicas}
        - {name: text, valueFrom: '"\\(output.status.readyReplicas)"'}
        - {name: address, valueFrom: outputs.service.spec.clusterIP}
        - {name: target, valueFrom: "outputs.service.spec.ports[0].targetPort"}
        - {name: state, valueFrom: 'if output.spec.paused {"held"}, if !output.spec.paused {"on"}'}
        - {name: labels, valueFrom: output.metadata.labels}
    - name: b
      type: web
      properties: {image: shop, env: [{name: A}, {name: B}, {name: C}, {name: D}]}
      traits: [{type: service}]
      inputs:
        - {from: ready, parameterKey: replicas}
        - {from: ready, parameterKey: tag}
        - {from: ready, parameterKey: extra.unlisted}
        - {from: state, parameterKey: mount}
        - {from: text, parameterKey: "env[0].value"}
        - {from: target, parameterKey: "env[1].value"}
        - {from: ready, parameterKey: "env[2].value"}
        #        ^^^^^ warning invalid-property: env[2].value must be a string, but the output ready is a number. Its valueFrom can be '"\\(output.status.readyReplicas)"'.
        - {from: labels, parameterKey: "env[3].value"}
        #        ^^^^^^ warning invalid-property: is a map
        - {from: address, parameterKey: "traits[0].properties.port"}
        #        ^^^^^^^ warning invalid-property: port must be a number, but the output address is a string.`));
});
