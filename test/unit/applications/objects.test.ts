import { checkDiagnostics } from "../../support/core";
import { application, definition } from "../../support/sources";
import { check, checkFixed, checkProperties, definitions, withProperties } from "./support";

suite("an Application's rendered objects", () => {
  test("what Kubernetes would refuse is traced to the property", () =>
    checkProperties(`
        image: shop
        cpu: lots
      #      ^^^^ error refused-object: must be a quantity
        ports: [{port: 80}, {port: 80800}]
      #                            ^^^^^ error refused-object: from 1 to 65535`));

  test("a name that Kubernetes would refuse is traced to the component's", () =>
    check(`
  components:
    - {name: My_App, type: object, properties: {apiVersion: v1, kind: ConfigMap}}
    #        ^^^^^^ error refused-object: metadata.name`));

  test("unless its API has freer names", () =>
    check(`
  components:
    - {name: a, type: object, properties: {apiVersion: o11y.prism.oam.dev/v1alpha1, kind: Board, metadata: {name: a@b}}}
    - {name: b, type: object, properties: {apiVersion: example.com/v1, kind: Board, metadata: {name: a@b}}}
    #                                                                                                ^^^ error refused-object: metadata.name`));

  test("an object that is written out is checked on its own lines", () =>
    check(`
  components:
    - name: a
      type: object
      properties:
        apiVersion: v1
        kind: Service
        spec:
          tpye: NodePort
        # ^^^^ warning unknown-kubernetes-field: Did you mean type?
          ports: [{port: "80"}]
          #              ^^^^ error refused-object: must be an integer
    - {name: b, type: object, properties: {apiVersion: v1, kind: Deployment}}
    #                                                  ^^ error refused-object: it is in apps/v1
    - {name: c, type: object, properties: {apiVersion: example.com/v1, kind: Note, any: 1}}`));

  test("a Deployment that is recreated has no rolling update", () =>
    check(`
  components:
    - name: a
      type: object
      properties:
        apiVersion: apps/v1
        kind: Deployment
        spec:
          selector: {matchLabels: {a: b}}
          template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}
          strategy: {type: Recreate, rollingUpdate: {maxSurge: 1}}
          #                          ^^^^^^^^^^^^^ error refused-object: must be absent`));

  test("an object that takes over another need not be whole", () =>
    check(`
  components: [{name: a, type: object, properties: {apiVersion: apps/v1, kind: Deployment}}]
  policies: [{name: p, type: take-over, properties: {}}]`));

  test("a value that an input will supply is not judged", () =>
    check(`
  components: [{name: a, type: web, inputs: [{from: context.name, parameterKey: image}]}]`));

  test("a version that Kubernetes has removed is a warning, and hides no error", () =>
    check(`
  components:
    - name: a
      type: object
      properties:
        apiVersion: autoscaling/v2beta2
        #           ^^^^^^^^^^^^^^^^^^^ warning removed-api-version: Kubernetes 1.26 and later do not serve; they have autoscaling/v2.
        kind: HorizontalPodAutoscaler
        spec: {maxReplicas: 0, scaleTargetRef: {kind: Deployment, name: a}}
        #                   ^ error refused-object: at least 1`));

  test("a schedule is told which of its fields is wrong", () =>
    check(`
  components:
    - name: a
      type: object
      properties:
        apiVersion: batch/v1
        kind: CronJob
        spec:
          schedule: 0 3 * * 1,7
          #         ^^^^^^^^^^^ error refused-object: days of the week from 0 to 6, or sun to sat, not "7"
          jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}`));

  test("a property that spoils every container is reported once", () =>
    checkDiagnostics({
      "pair.cue": definition(
        "component",
        "pair",
        `output: {apiVersion: "v1", kind: "Pod", spec: containers: [for each in ["a", "b"] {name: each, image: "a", livenessProbe: parameter.probe}]}
        parameter: probe: {...}`,
      ),
      "app.yaml": application(`
  components: [{name: a, type: pair, properties: {probe: {periodSeconds: 5}}}]
  #                                               ^^^^^ error refused-object: needs one of`),
    }));

  test("a quoted Helm expression is not judged among a chart's templates", async () => {
    const cpu = `\n        image: shop\n        cpu: "{{ .Values.cpu }}"`;
    const marks = `\n        #    ^^^^^^^^^^^^^^^^^^^ error refused-object: must be a quantity`;
    await checkDiagnostics({ ...definitions, "templates/app.yaml": application(withProperties(cpu)) });
    await checkProperties(cpu + marks);
  });

  test("an amount with a slip in its unit is a warning", () =>
    check(`
  components:
    - name: a
      type: object
      properties:
        apiVersion: example.com/v1
        kind: Database
        small:
          resources:
            requests: {memory: 512m, cpu: 500Mi}
            #                  ^^^^ warning unlikely-amount: thousandths of a byte. Did you mean 512Mi?
            #                             ^^^^^ warning unlikely-amount: 524,288,000 cores. Did you mean 500m?
            limits: {memory: 1024}
        sound:
          resources:
            requests: {memory: 1288490188800m, cpu: 500m, storage: 1, ephemeral-storage: 0}
            limits: {memory: 536870912, cpu: 2, storage: 0.1Gi}
        elsewhere: {limits: {memory: 512m}}`));

  test("so is one without a unit, in a kind of Kubernetes", () =>
    check(`
  components:
    - name: a
      type: object
      properties:
        apiVersion: v1
        kind: Pod
        spec:
          containers:
            - {name: a, image: a, resources: {limits: {memory: 1024}}}
            #                                                  ^^^^ warning unlikely-amount: has no unit`));

  test("its fix keeps a string a string", () =>
    checkFixed(withProperties("\n        image: shop\n        cpu: 2Gi"), 'cpu: "2"'));

  test("a mount needs its volume", () =>
    checkProperties(`
        image: shop
        mount: data
      #        ^^^^ error missing-volume: mounts data`));

  test("a Service must select pods, of its component or another", () =>
    check(`
  components:
    - {name: a, type: web, properties: {image: shop}, traits: [{type: service, properties: {app: b}}]}
    - {name: b, type: web, properties: {image: shop}, traits: [{type: service, properties: {app: c}}]}
    #                                                                                            ^ warning unmatched-selector: it wants app: "c", and they have "b"`));

  test("a trait on the wrong workload gives one message", () =>
    check(`
  components:
    - name: a
      type: object
      properties: {apiVersion: v1, kind: ConfigMap}
      traits: [{type: scale, properties: {wait: 1}}]
      #               ^^^^^ warning inapplicable-trait: a is a ConfigMap`));

  test("traits that exclude each other are flagged on the later one", () =>
    check(`
  components:
    - name: a
      type: web
      properties: {image: shop}
      traits: [{type: scale, properties: {wait: 1}}, {type: auto, properties: {owner: me}}]
      #                                                     ^^^^ warning conflicting-trait: the trait scale`));
});
