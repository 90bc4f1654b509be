import assert from "node:assert/strict";
import { status, statusInContext } from "../../../server/src/features/status";
import type { Definition } from "../../../server/src/vela/model";
import { projectOf } from "../../support/core";
import { application, definition } from "../../support/sources";

const block = (name: string, text: string) => `status: ${name}: #"""\n${text}\n"""# @disableValidation()\n`;

async function evaluate(attributes: string, context = {}) {
  const { core, item } = projectOf({
    "a.cue": definition("component", "a", 'output: kind: "A"', { attributes }),
  });
  const { value, problems } = await statusInContext(core, item as Definition, context);
  return { ...(value!.data as object), warnings: problems.map(({ message }) => message) };
}

suite("status in a context", () => {
  test("without blocks it is healthy", async () => {
    assert.deepEqual(await evaluate(""), { healthy: true, message: "", details: {}, warnings: [] });
  });

  test("each block sees those before it, and may import", async () => {
    const details =
      '$n: context.outputs["a-b"].n\ncount: $n\nlist: [1, "x"]\nhidden: 1 @local()\n_also: 1\nthisLabelIsLongerThanThirtyOneBytes: 1';
    const message = 'import "strings"\nmessage: strings.ToUpper("ok \\(context.status.healthy)")';
    const attributes =
      block("details", details) +
      block("healthPolicy", "isHealth: context.status.details.$n == 2") +
      block("customStatus", message);
    assert.deepEqual(await evaluate(attributes, { outputs: { "a-b": { n: 2 } } }), {
      healthy: true,
      message: "OK TRUE",
      details: { count: "2", list: '[1, "x"]' },
      warnings: [],
    });
  });

  test("a failing block gives KubeVela's fallback and a warning", async () => {
    const attributes =
      block("details", "a: context.nope\nb: 1") +
      block("healthPolicy", 'isHealth: "yes"') +
      block("customStatus", "message: 1 & 2");
    assert.deepEqual(await evaluate(attributes), {
      healthy: false,
      message: "",
      details: { a: "_|_", b: "1" },
      warnings: [
        "details fails: context.nope does not exist. KubeVela hides this error and reports _|_ for a.",
        "healthPolicy fails: isHealth must be a boolean. KubeVela hides this error and reports unhealthy.",
        "customStatus fails: message: conflicting values 2 and 1. KubeVela hides this error and reports an empty message.",
      ],
    });
  });
});

suite("status in each state", () => {
  const attributes = block(
    "customStatus",
    'message: "\\(*context.output.status.readyReplicas | 0)/\\(parameter.replicas)"',
  );
  const template =
    'output: {apiVersion: "apps/v1", kind: "Deployment", spec: replicas: parameter.replicas}\nparameter: replicas: *4 | int';
  const source = definition("component", "a", template, { attributes });

  test("an Application's component is tried with its own properties", async () => {
    const { core, item } = projectOf({
      "a.cue": source,
      "app.yaml": application("\n  components: [{name: web, type: a, properties: {replicas: 6}}]"),
    });
    const [{ component, states }] = (await status(core, item)).value!.data as never[];
    assert.equal(component, "web");
    assert.deepEqual(
      (states as never[]).map(({ state, message }) => `${state}: ${message}`),
      ["created: 0/6", "progressing: 3/6", "ready: 6/6", "failing: 0/6"],
    );
  });

  test("a parameter's default is invisible, and the preview shows the error", async () => {
    const { core, item } = projectOf({ "a.cue": source });
    const { value } = await status(core, item);
    assert.match(
      value!.text,
      /^ready:\n {2}healthy: true\n {2}message: ""\n {2}errors:\n {2}- .customStatus fails: parameter.replicas does not exist/m,
    );
  });
});

suite("the sample objects", () => {
  for (const [object, check] of [
    ['kind: "Secret", stringData: a: "hi"', 'context.output.data.a == "aGk="'],
    [
      'kind: "Service", spec: {type: "NodePort", ports: [{port: 80}]}',
      "context.output.spec.ports[0].nodePort > 0",
    ],
    ['kind: "Service", spec: ports: [{port: 80}]', "context.output.spec.ports[0].targetPort == 80"],
    ['kind: "StatefulSet", spec: {}', "context.output.spec.updateStrategy.rollingUpdate.partition == 0"],
    ['kind: "ConfigMap"', 'context.output.metadata.labels["app.oam.dev/appRevision"] == context.appRevision'],
  ])
    test(`have what a cluster adds: ${check}`, async () => {
      const attributes = block("healthPolicy", `isHealth: ${check}`);
      const { core, item } = projectOf({
        "c.cue": definition("component", "c", `output: {apiVersion: "v1", ${object}}`, { attributes }),
        "app.yaml": application("\n  components: [{name: a, type: c}]"),
      });
      const { value, problems } = await status(core, item);
      assert.deepEqual(problems, []);
      assert.match(value!.text, /^ready:\n {2}healthy: true/m);
    });
});

suite("a field that the sample objects lack", () => {
  const of = (apiVersion: string, kind: string, rest = "") =>
    `apiVersion: "${apiVersion}", kind: "${kind}", ${rest}`;
  const pods = 'spec: template: spec: containers: [{name: "a", image: "a", resources: limits: cpu: 0.5}]';
  const deployment = of("apps/v1", "Deployment", pods);
  const job = of("batch/v1", "Job", pods);
  const service = (type: string) => of("v1", "Service", `spec: {type: "${type}", ports: [{port: 80}]}`);
  const configMap = of("v1", "ConfigMap", 'data: a: "b"');
  const note = of("example.com/v1", "Note", "spec: {}");
  const crd = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
spec:
  group: example.com
  names: {kind: Note, plural: notes}
  versions:
    - name: v1
      schema:
        openAPIV3Schema:
          properties:
            spec: {type: object, properties: {size: {type: integer, default: 1}}}
            status: {type: object, default: {phase: New}}`;

  /** `o` is the object. The message is `value`, once the field `guard` exists. */
  async function read(object: string, value: string, guard = "o.kind", files = {}) {
    const code = `let o = context.output\nif ${guard} != _|_ {message: "\\(${value})"}\nif ${guard} == _|_ {message: ""}`;
    const attributes = block("customStatus", code);
    const { core, item } = projectOf({
      ...files,
      "a.cue": definition("component", "a", `output: {${object}}`, { attributes }),
    });
    const { value: answer, problems } = await status(core, item);
    return { text: answer!.text, warnings: problems.map(({ message }) => message) };
  }

  for (const [object, value, guard] of [
    [service("LoadBalancer"), "o.status.loadBalancer.ingress[0].hostname", "o.status.loadBalancer.ingress"],
    [service("LoadBalancer"), "o.spec.healthCheckNodePort"],
    [of("v1", "Secret", 'type: "kubernetes.io/service-account-token"'), "o.data.token", "o.data"],
    [deployment, "[for c in o.status.conditions {c.lastUpdateTime}][0]", "o.status.conditions"],
    [deployment, 'o.metadata.annotations["example.com/a"]'],
    [deployment, '"cpu " + o.spec.template.spec.containers[0].resources.limits.cpu'],
    [job, "o.status.terminating", "o.status.startTime"],
    [job, "o.status.conditions[1].type", "o.status.completionTime"],
    [job, 'o.spec.template.metadata.labels["job-name"]'],
    [of("autoscaling/v2", "HorizontalPodAutoscaler", "spec: {}"), "o.spec.metrics[0].resource.name"],
    [of("storage.k8s.io/v1", "StorageClass"), "o.reclaimPolicy"],
    [of("apps/v1", "ReplicaSet", pods), "o.status.replicas"],
    [note, "o.spec.size"],
  ])
    test(`is no fault where a cluster may have it: ${value}`, async () =>
      assert.deepEqual((await read(object, value, guard)).warnings, []));

  for (const [object, value, when, guard] of [
    [deployment, "o.status.readyReplicas", " when progressing or failing", "o.status.conditions"],
    [deployment, "o.status.collisionCount", " when just created"],
    [
      deployment,
      "o.status.conditions[0].tpye",
      " when progressing or ready or failing",
      "o.status.conditions",
    ],
    [deployment, 'o.metadata.annotations["deployment.kubernetes.io/revision"]', " when just created"],
    [deployment, "o.spec.template.spec.containers[0].ports[0].name", ""],
    [service("ClusterIP"), "o.spec.ports[0].nodePort", ""],
    [service("ClusterIP"), "o.status.loadBalancer.ingress[0].ip", ""],
    [configMap, "o.data.b", ""],
    [configMap, "o.metadata.generation", ""],
    [of("v1", "Secret", 'stringData: a: "b"'), "o.stringData.a", ""],
    [note, "o.status.phase", " when just created"],
  ])
    test(`is a fault where that is certain: ${value}`, async () => {
      const { warnings } = await read(object, value, guard);
      assert.match(warnings.join("\n"), new RegExp(`does not exist${when}\\. KubeVela`));
    });

  test("without a CRD, a spec may have any field, however it is reached", async () => {
    for (const value of [
      "context.output.spec.size",
      'context.output.spec["a-b"]',
      "[for s in [o.spec] {s.size}][0]",
    ])
      assert.deepEqual((await read(note, value)).warnings, []);
  });

  test("but the object itself has not, behind an alias either", async () =>
    assert.match((await read(note, "o.stauts.phase")).warnings.join(), /o.stauts does not exist/));

  test("and a struct of the block has only its own", async () => {
    const { warnings } = await read(note, '[for words in [{ok: "a"}] {words.okay}][0]', "o.status.phase");
    assert.match(warnings.join(), /words.okay does not exist/);
  });

  test("a CRD tells what a custom resource may have", async () => {
    const warningsOf = async (value: string) =>
      (await read(note, value, undefined, { "crd.yaml": crd })).warnings;
    assert.deepEqual(await warningsOf("o.spec.size"), []);
    assert.deepEqual(await warningsOf("o.status.phase"), []);
    assert.equal((await warningsOf("o.spec.sise")).length, 1);
  });

  test("the preview says that its error may be its own", async () =>
    assert.match(
      (await read(job, "o.spec.selector.matchLabels.a")).text,
      /# A block fails here for lack of a field/,
    ));
});
