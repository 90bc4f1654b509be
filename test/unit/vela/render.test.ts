import assert from "node:assert/strict";
import { valueAt } from "../../../server/src/base/json";
import { Evaluator } from "../../../server/src/cue/engine/evaluator";
import { render } from "../../../server/src/features/render";
import { objectsOf, projectOf } from "../../support/core";
import { engine } from "../../support/engine";
import { application, definition, pod } from "../../support/sources";

/** The objects of a pod with one trait for each template. */
function withTraits(...templates: string[]) {
  const traits = templates.map((template, index) => [
    `t${index}.cue`,
    definition("trait", `t${index}`, template),
  ]);
  const entries = templates.map((_, index) => `{type: t${index}}`);
  const app = application(
    `\n  components: [{name: web, type: pod, properties: {image: a}, traits: [${entries}]}]`,
  );
  return objectsOf({ "pod.cue": pod, ...Object.fromEntries(traits), "app.yaml": app });
}

function withComponent(
  template: string,
  properties = "{}",
  options: { metadata?: string; imports?: string; more?: string } = {},
) {
  const app = application(
    `\n  components: [{name: web, type: c, properties: ${properties}${options.more ?? ""}}]`,
    options.metadata,
  );
  return objectsOf({ "c.cue": definition("component", "c", template, options), "app.yaml": app });
}

suite("patches", () => {
  const containers = (body: string, tag = "+patchKey=name") =>
    `patch: spec: {\n// ${tag}\ncontainers: [${body}]\n}`;

  test("a keyed list keeps its order and gains new items last", async () => {
    const [{ spec }] = await withTraits(containers('{name: "side"}, {name: "web", tty: true}'));
    assert.deepEqual(spec.containers, [
      { name: "web", image: "a", args: ["serve"], tty: true },
      { name: "side" },
    ]);
  });

  test("replace swaps a list", async () => {
    const [{ spec }] = await withTraits(containers('{name: "other"}', "+patchStrategy=replace"));
    assert.deepEqual(spec.containers, [{ name: "other" }]);
  });

  test("a default survives one trait and yields to the next", async () => {
    const [{ spec }] = await withTraits("patch: spec: hostPID: true", "patch: spec: priority: 7");
    assert.equal(spec.priority, 7);
  });

  test("the JSON strategies can remove fields", async () => {
    const [{ spec }] = await withTraits(
      "// +patchStrategy=jsonMergePatch\npatch: {spec: priority: null}",
      '// +patchStrategy=jsonPatch\npatch: {\noperations: [{op: "remove", path: "/spec/containers/0/args"}]\n}',
    );
    assert.deepEqual(spec, { containers: [{ name: "web", image: "a" }] });
  });

  test("a tag acts where the stored, simplified text has it", async () => {
    // Storing joins these lines into one chain, which hands the tag to `containers`.
    const [{ spec }] = await withTraits('// +patchKey=name\npatch: spec: {\ncontainers: [{name: "side"}]\n}');
    assert.deepEqual(
      spec.containers.map(({ name }) => name),
      ["web", "side"],
    );
  });

  test("patchOutputs reaches earlier outputs and the trait's own", async () => {
    const objects = await withTraits(
      'outputs: a: {kind: "A", x: 1}',
      'outputs: b: {kind: "B", y: int}\npatchOutputs: {a: z: context.outputs.a.x + 1, b: y: 3, absent: q: 1}',
    );
    assert.deepEqual(
      objects.map(({ kind, y, z }) => [kind, y ?? z]),
      [
        ["Pod", undefined],
        ["A", 2],
        ["B", 3],
      ],
    );
  });
});

suite("a trait's context", () => {
  for (const read of [
    "context.output.kind",
    'context["output"].kind',
    'context["out" + "put"].kind',
    'context["template-context-workload-web"].output.kind',
    "{let whole = context, whole.output.kind}",
    '[for name, field in context if name == "output" {field.kind}][0]',
  ]) {
    test(`has the workload for ${read}`, async () => {
      const [workload] = await withTraits(`patch: spec: seen: ${read}`);
      assert.equal(workload.spec.seen, "Pod");
    });
  }
});

suite("an edit of one component", () => {
  const evaluationsWith = async (read: string) => {
    const template = `output: {apiVersion: "v1", kind: "A", if ${read} != _|_ {seen: true}}\nparameter: n: int`;
    const shop = (n: number) =>
      application(
        `\n  components: [{name: a, type: c, properties: {n: 0}}, {name: b, type: c, properties: {n: ${n}}}]`,
      );
    const { core, workspace, item } = projectOf({
      "c.cue": definition("component", "c", template),
      "app.yaml": shop(1),
    });
    let jobs = 0;
    const evaluator = new Evaluator({ run: (work) => (jobs++, engine.run(work)) });
    await render({ ...core, evaluator }, item);
    jobs = 0;
    await render({ ...core, evaluator }, workspace.open(item.location.uri, shop(2), "yaml").applications[0]);
    return jobs;
  };

  test("evaluates the others only if they may read it", async () => {
    assert.equal(await evaluationsWith("context.config"), 1);
    assert.equal(await evaluationsWith('context["config"]'), 1);
    assert.equal(await evaluationsWith('context["components"]'), 2);
  });
});

suite("added metadata", () => {
  test("an unnamed output's name depends on whether a number is a float", async () => {
    const names = await Promise.all(
      ["1", "1.0", "1"].map(
        async (number) => (await withTraits(`outputs: a: {kind: "A", n: ${number}}`))[1].metadata.name,
      ),
    );
    assert.match(names[0], /^web-t0-[456789bcdf]+$/);
    assert.notEqual(names[0], names[1]);
    assert.equal(names[0], names[2]);
  });

  test("the Application's labels and annotations are copied, except the filtered ones", async () => {
    const metadata =
      "  namespace: team\n  labels: {a: x, b: y1}\n  annotations: {c: z, d: w, filter.oam.dev/label-keys: b, filter.oam.dev/annotation-keys: d}";
    const [object] = await withComponent('output: {kind: "A", metadata: labels: a: "mine"}', "{}", {
      metadata,
    });
    assert.deepEqual(object.metadata, {
      name: "web",
      namespace: "team",
      annotations: { c: "z" },
      labels: {
        a: "x",
        "app.oam.dev/name": "shop",
        "app.oam.dev/namespace": "team",
        "app.oam.dev/component": "web",
        "app.oam.dev/appRevision": "",
        "app.oam.dev/resourceType": "WORKLOAD",
        "workload.oam.dev/type": "c",
      },
    });
  });

  test("a Namespace gets no namespace", async () => {
    const [object] = await withComponent('output: {apiVersion: "v1", kind: "Namespace"}');
    assert.equal(object.metadata.namespace, undefined);
  });

  test("workloadRefPath points an output at the workload", async () => {
    const trait = definition("trait", "t", 'outputs: a: kind: "A"', {
      attributes: 'workloadRefPath: "spec.refs[0]"',
    });
    const app = application(
      "\n  components: [{name: web, type: pod, properties: {image: a}, traits: [{type: t}]}]",
    );
    const objects = await objectsOf({ "pod.cue": pod, "t.cue": trait, "app.yaml": app });
    assert.deepEqual(objects[1].spec, { refs: [{ apiVersion: "v1", kind: "Pod", name: "web" }] });
  });

  test("a pinned revision shows in the labels", async () => {
    const app = application("\n  components: [{name: web, type: pod@v2, properties: {image: a}}]");
    const [object] = await objectsOf({ "pod.cue": pod, "app.yaml": app });
    assert.equal(object.metadata.labels["workload.oam.dev/type"], "pod-v2");
  });
});

suite("properties", () => {
  test("arrive with sorted keys, and through a float64", async () => {
    const template =
      'output: {kind: "A", keys: [for k, _ in parameter {k}], big: parameter.b, exact: 9007199254740993}\nparameter: {}';
    const [object] = await withComponent(template, "{b: 9007199254740993, a: off, 10: x, 9: x}");
    assert.deepEqual(
      [object.keys, object.big, object.exact],
      [["10", "9", "a", "b"], 9007199254740992n, 9007199254740993n],
    );
  });

  test("older list syntax is rewritten", async () => {
    const [object] = await withComponent(
      'output: {kind: "A", args: ["a"] + parameter.more}\nparameter: more: [...string]',
      "{more: [b]}",
    );
    assert.deepEqual(object.args, ["a", "b"]);
  });
});

suite("older syntax", () => {
  const valueOf = async (expression: string) => {
    const template = `l: [1]\nboth: l + l\nn: 2\noutput: {kind: "A", value: ${expression}}\nparameter: {a: *[2] | [...int], b: c: [3]}`;
    const app = application("\n  components: [{name: web, type: c}]");
    const { core, item } = projectOf({ "c.cue": definition("component", "c", template), "app.yaml": app });
    return valueAt((await render(core, item)).value?.data, 0, "value");
  };
  const cases = {
    "l + parameter.a + [4]": [1, 2, 4],
    "both * n": [1, 1, 1, 1],
    "2 * l": [1, 1],
    "context.appName + context.name": "shopweb",
    "context.appRevisionNum * 2": 0,
    // KubeVela misses these, and then fails.
    "l + parameter.b.c": undefined,
    "(l) + l": undefined,
  };
  for (const [expression, value] of Object.entries(cases)) {
    test(expression, async () => assert.deepEqual(await valueOf(expression), value));
  }
});

suite("what only a cluster knows", () => {
  const template =
    'output: {kind: "A", host: parameter.host, port: parameter.port}\nparameter: {host: string, port: *80 | int}';

  test("an input gives a placeholder only where there would be no value", async () => {
    const more = ", inputs: [{from: h, parameterKey: host}, {from: p, parameterKey: properties.port}]";
    const [object] = await withComponent(template, "{}", { more });
    assert.deepEqual([object.host, object.port], ["<unknown>", 80]);
  });

  test("an input is noted once", async () => {
    const { core, item } = projectOf({
      "c.cue": definition("component", "c", template),
      "app.yaml": application(
        "\n  components: [{name: web, type: c, inputs: [{from: h, parameterKey: host}]}]",
      ),
    });
    assert.equal((await render(core, item)).value!.text.match(/will come from the input/g)?.length, 1);
  });

  test("only a PostDispatch trait can count on the workload's status", async () => {
    const reading = 'outputs: note: {kind: "B", ready: context.output.status.phase}';
    const refusing = 'if context.output.status == _|_ {errs: ["too early"]}';
    const renderAt = (stage: string, template: string) => {
      const { core, item } = projectOf({
        "pod.cue": pod,
        "t.cue": definition("trait", "t", template, {
          attributes: `stage: "${stage}"`,
        }),
        "app.yaml": application(
          "\n  components: [{name: a, type: pod, properties: {image: a}, traits: [{type: t}]}]",
        ),
      });
      return render(core, item);
    };
    const late = await renderAt("PostDispatch", reading);
    assert.deepEqual(late.problems, []);
    assert.match(late.value!.text, /once the workload is healthy[^]*^ready: <unknown>$/m);
    const indirect =
      '_n: *0 | int\nif context["output"].status != _|_ {_n: 1}\nif _n < 1 {errs: ["too early"]}';
    for (const template of [refusing, indirect])
      assert.deepEqual((await renderAt("PostDispatch", template)).problems, []);
    for (const fault of ['errs: ["never"]', "patch: a: context.output.spce"])
      assert.equal((await renderAt("PostDispatch", `${reading}\n${fault}`)).problems.length, 1, fault);
    const early = await renderAt("DefaultDispatch", reading);
    assert.match(early.problems[0].message, /context.output.status does not exist/);
  });

  test("a pure call runs, and one with effects is a labelled placeholder", async () => {
    const calls = `secret: base64.#Encode & {$params: "hi"}
      live: kube.#Get & {$params: resource: {apiVersion: "v1", kind: "Secret", metadata: name: "db"}}
      output: {kind: "A", known: secret.$returns, unknown: live.$returns.data.password}`;
    const { core, item } = projectOf({
      "c.cue": definition("component", "c", calls, { imports: 'import "vela/base64"\nimport "vela/kube"' }),
      "t.cue": definition("trait", "t", "patch: extra: 1"),
      "app.yaml": application("\n  components: [{name: web, type: c, traits: [{type: t}]}]"),
    });
    const { value, problems } = await render(core, item);
    assert.deepEqual(problems, []);
    assert.match(
      value!.text,
      /^# c calls kube.#Get at live, which was not run.\n# unknown of output is known only on a cluster./m,
    );
    assert.match(value!.text, /^extra: 1\nkind: A\nknown: aGk=\n[^]*^unknown: <unknown>$/m);
  });
});

suite("policies", () => {
  const images = async (policies: string, workflow = "") => {
    const components =
      "[{name: web, type: pod, properties: {image: a}}, {name: web-api, type: pod, properties: {image: b}}]";
    const objects = await objectsOf({
      "pod.cue": pod,
      "app.yaml": application(`\n  components: ${components}\n  policies: ${policies}\n${workflow}`),
    });
    return objects.map(({ metadata, spec }) => `${metadata.name}=${spec.containers[0].image}`);
  };
  const override = (body: string) => `{name: o, type: override, properties: ${body}}`;

  test("an override's name is an unanchored pattern, and one that matches nothing is appended", async () => {
    const patches =
      "{components: [{name: web, properties: {image: c}}, {name: db, type: pod, properties: {image: d}}]}";
    assert.deepEqual(await images(`[${override(patches)}]`), ["web=c", "web-api=c", "db=d"]);
  });

  test("that pattern is Go's, and cannot run away", async () => {
    const patches = `{components: [{name: "(?i)^WEB$", properties: {image: c}}, {name: "(.+)+(.+)+(.+)+!", type: pod}], selector: [web, web-api]}`;
    assert.deepEqual(await images(`[${override(patches)}]`), ["web=c", "web-api=b"]);
  });

  test("each topology repeats what the overrides select", async () => {
    const topologies =
      "{name: east, type: topology, properties: {}}, {name: west, type: topology, properties: {}}";
    assert.deepEqual(await images(`[${topologies}, ${override("{selector: [web-api]}")}]`), [
      "web-api=b",
      "web-api=b",
    ]);
  });

  test("a deploy step uses only the policies that it lists", async () => {
    const workflow = "  workflow: {steps: [{name: d, type: deploy, properties: {policies: []}}]}";
    assert.deepEqual(await images(`[${override("{selector: []}")}]`, workflow), ["web=a", "web-api=b"]);
  });

  test("a Workflow and a Policy in another file are found by name", async () => {
    const shared = `{apiVersion: core.oam.dev/v1alpha1, kind: Workflow, metadata: {name: w}, steps: [{name: d, type: deploy, properties: {policies: [o]}}]}
---
{apiVersion: core.oam.dev/v1alpha1, kind: Policy, metadata: {name: o}, type: override, properties: {components: [{properties: {image: z}}]}}`;
    const app = application("\n  components: [{name: web, type: pod}]\n  workflow: {ref: w}");
    const [object] = await objectsOf({ "pod.cue": pod, "shared.yaml": shared, "app.yaml": app });
    assert.equal(object.spec.containers[0].image, "z");
  });

  test("a custom policy sees the components' objects, and comes last", async () => {
    const objects = await objectsOf({
      "pod.cue": pod,
      "p.cue": definition("policy", "p", 'output: {kind: "Audit", of: context.artifacts.web.workload.kind}'),
      "app.yaml": application(
        "\n  components: [{name: web, type: pod, properties: {image: a}}]\n  policies: [{name: audit, type: p, properties: {}}]",
      ),
    });
    const labels = {
      "app.oam.dev/name": "shop",
      "app.oam.dev/component": "audit",
      "app.oam.dev/appRevision": "",
    };
    assert.deepEqual(objects[1], {
      kind: "Audit",
      of: "Pod",
      metadata: { name: "audit", namespace: "default", labels },
    });
  });
});

suite("a definition alone", () => {
  async function textOf(source: string) {
    const { core, item } = projectOf({ "a.cue": source });
    const { value, problems } = await render(core, item);
    assert.deepEqual(problems, []);
    return value!.text;
  }

  test("a component gets a sample", async () => {
    assert.match(
      await textOf(pod),
      /^# The component pod, with sample properties:\n# {3}image: nginx:1.27\n/,
    );
  });

  for (const [pattern, kind] of [
    ["cronjobs.batch", "CronJob"],
    ["CronJob.batch", "CronJob"],
    ["cron-task", "CronJob"],
    ["rollouts.example.com", "Rollout"],
    ["DNS.example.com", "DNS"],
    ["HelmRelease.example.com", "HelmRelease"],
  ])
    test(`a trait for ${pattern} shows what it changed in a stand-in ${kind}`, async () => {
      const attributes = `appliesToWorkloads: ["${pattern}"]`;
      const text = await textOf(definition("trait", "t", "patch: spec: suspend: true", { attributes }));
      assert.ok(text.includes(`# What it changes in a stand-in ${kind}:\n#   + spec.suspend: true\n`), text);
    });

  test("a trait that needs more of its workload gets a furnished stand-in", async () => {
    const source = definition(
      "trait",
      "t",
      "patch: spec: minReadySeconds: len(context.output.spec.template.spec.containers[0].ports)",
    );
    assert.match(await textOf(source), /\+ spec.minReadySeconds: 1$/m);
  });

  test("a patch of someone else's output shows too", async () => {
    assert.match(
      await textOf(definition("trait", "t", "patchOutputs: door: spec: open: true")),
      /stand-in output door:\n# {3}\+ spec:\n# +open: true/,
    );
  });

  test("a step lists its calls without running them", async () => {
    const template = `read: kube.#Read & {$params: value: {apiVersion: "v1", kind: "Pod", metadata: name: parameter.pod}}
      wait: builtin.#ConditionalWait & {$params: message: read.$returns.value.status.phase}
      parameter: pod: *"web" | string`;
    const calls = await objectsOf({
      "a.cue": definition("workflow-step", "s", template, {
        imports: 'import "vela/kube"\nimport "vela/builtin"',
      }),
    });
    assert.deepEqual(calls, [
      {
        name: "read",
        call: "kube.#Read",
        effect: "read",
        arguments: { cluster: "", value: { apiVersion: "v1", kind: "Pod", metadata: { name: "web" } } },
      },
      {
        name: "wait",
        call: "builtin.#ConditionalWait",
        effect: "flow",
        arguments: { continue: false, message: "<unknown>" },
      },
    ]);
  });

  test("a policy with Application scope shows its output", async () => {
    const source = definition("policy", "p", "output: labels: owner: context.appName", {
      attributes: 'scope: "Application"',
    });
    assert.match(await textOf(source), /^labels:\n {2}owner: my-app$/m);
  });
});
