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
