import assert from "node:assert/strict";
import { placements } from "../../../server/src/features/placements";
import { workflowOf } from "../../../server/src/vela/application/workflow";
import { errorsOf, projectOf } from "../../support/core";
import {
  component,
  deploy,
  entry,
  override,
  type Parts,
  placed,
  topology,
  witnesses,
} from "../../support/placed";
import { definition } from "../../support/sources";

async function outcomeOf(parts: Parts | string, more: Record<string, string> = {}) {
  const text = typeof parts === "string" ? parts : placed(parts);
  const { core, file } = projectOf({ ...witnesses, ...more, "app.yaml": text });
  const { value, problems } = await placements(core, file.applications[0]);
  const faults = problems.map(
    ({ severity, location: { span } }) => `${severity} ${text.slice(span.start, span.end)}`,
  );
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- tests reach into the objects freely
  return { ...value!, data: value!.data as any[], problems, faults };
}

async function placementsOf(parts: Parts | string, more?: Record<string, string>) {
  const { data, problems } = await outcomeOf(parts, more);
  assert.deepEqual(errorsOf(problems), []);
  return data;
}

/** Each placement's objects, as their names and words. */
async function wordsOf(parts: Parts | string, more?: Record<string, string>) {
  const words = ({ metadata, data }) => (data ? `${metadata.name} ${data.word}` : metadata.name);
  return Object.fromEntries(
    (await placementsOf(parts, more)).map(({ id, resources }) => [id, resources.map(words)]),
  );
}

const both = [component("web"), component("db")];
const policyResource =
  "apiVersion: core.oam.dev/v1alpha1\nkind: Policy\nmetadata: {name: far}\ntype: topology\nproperties: {namespace: far}\n";

suite("placements", () => {
  test("without policies all goes to the hub, with an empty cluster label", async () => {
    const [{ id, steps, resources }] = await placementsOf({});
    assert.deepEqual([id, steps, resources[0].data.place], ["local/default", ["web"], "local/default"]);
    assert.equal(resources[0].metadata.labels["app.oam.dev/cluster"], "");
  });

  test("a topology sets the context and the cluster label, and replaces an object's own namespace", async () => {
    const components = [component("web", "properties: {home: own, role: true}")];
    const [
      {
        resources: [map, role],
      },
    ] = await placementsOf({ components, policies: [topology("prod", "east")] });
    assert.deepEqual([map.data.place, map.metadata.namespace], ["east/prod", "prod"]);
    assert.equal(map.metadata.labels["app.oam.dev/cluster"], "east");
    assert.equal(map.metadata.labels["app.oam.dev/namespace"], "default");
    assert.equal("namespace" in role.metadata, false);
  });

  test("an object keeps its own namespace where the topology names none", async () => {
    const components = [component("web", "properties: {home: own}")];
    const [{ id, resources }] = await placementsOf({
      components,
      policies: [entry("t", "topology", "clusters: [east]")],
    });
    assert.deepEqual([id, resources[0].metadata.namespace], ["east/default", "own"]);
  });

  test("topologies form a union, and only listed policies apply, in the step's order", async () => {
    const again = entry("again", "topology", "clusters: [west], namespace: a");
    const policies = [
      topology("a", "east, west"),
      again,
      override("one"),
      override("two"),
      override("three"),
    ];
    assert.deepEqual(await wordsOf({ policies, steps: [deploy("s", "two, a, again, one")] }), {
      "east/a": ["web one"],
      "west/a": ["web one"],
    });
  });

  test("an empty list of clusters wins over labels, and the older selector is ignored", async () => {
    const policies = [
      entry("none", "topology", "clusters: [], clusterLabelSelector: {a: b}"),
      entry("old", "topology", "clusterSelector: {a: b}, namespace: old"),
    ];
    assert.deepEqual(await wordsOf({ policies }), { "local/old": ["web plain"] });
  });

  test("clusters that labels select are an unknown, not an error", async () => {
    const {
      data: [placement],
      text,
      problems,
    } = await outcomeOf({ policies: [entry("t", "topology", "clusterLabelSelector: {region: eu}")] });
    assert.deepEqual(problems, []);
    assert.deepEqual(
      [placement.id, placement.cluster, placement.clusterLabelSelector],
      ["{region=eu}/default", null, { region: "eu" }],
    );
    assert.equal(placement.resources[0].data.place, "selected-cluster/default");
    assert.match(text, /every cluster labelled region=eu.*\n# Only the hub knows/);
  });

  test("replication copies what it selects, but not in a generated workflow", async () => {
    const policies = [topology("a"), entry("r", "replication", "keys: [-x, -z], selector: [web]")];
    assert.deepEqual(await wordsOf({ components: both, policies, steps: [deploy("s", "r, a")] }), {
      "local/a": ["db plain", "web-x plain", "web-z plain"],
    });
    assert.deepEqual(await wordsOf({ components: both, policies }), { "local/a": ["web plain", "db plain"] });
  });

  test("copies that make the same object are said to race", async () => {
    const fixed = definition(
      "component",
      "fixed",
      'output: {apiVersion: "v1", kind: "ConfigMap", data: word: context.replicaKey}',
    );
    const policies = [entry("r", "replication", "keys: [x, z], selector: [web]")];
    const parts = { components: ["{name: web, type: fixed}"], policies, steps: [deploy("s", "r")] };
    const [{ resources, notes }] = await placementsOf(parts, { "fixed.cue": fixed });
    assert.equal(resources.length, 1);
    assert.match(notes[0], /more than once in this step/);
  });

  test("a second deploy changes nothing that is in place, unless it adds an object", async () => {
    const steps = [deploy("first", "a, one"), deploy("second", "a, two")];
    const withSecond = (second: string) =>
      wordsOf({ policies: [topology("a"), override("one"), second], steps });
    assert.deepEqual(await withSecond(override("two")), { "local/a": ["web one"] });
    assert.deepEqual(await withSecond(override("two", "role: true")), { "local/a": ["web two", "reader"] });
  });

  test("apply-component replaces what deploy made only if it names no cluster", async () => {
    const then = (more: string) =>
      wordsOf({
        policies: [override("one")],
        steps: [deploy("s", "one"), entry("t", "apply-component", `component: web, ${more}`)],
      });
    assert.deepEqual(await then(""), { "local/default": ["web plain"] });
    assert.deepEqual(await then("cluster: local"), { "local/default": ["web one"] });
  });

  test("sub-steps deploy too, and a step that never runs does not", async () => {
    const subSteps = [
      deploy("s", "a"),
      entry("t", "apply-component", "component: web, cluster: east, namespace: b"),
    ];
    const steps = [
      `{name: g, type: step-group, subSteps: [${subSteps}]}`,
      '{name: u, type: deploy, if: "false"}',
    ];
    assert.deepEqual(await wordsOf({ policies: [topology("a")], steps }), {
      "local/a": ["web plain"],
      "east/b": ["web plain"],
    });
  });

  test("Policy and Workflow resources count", async () => {
    const flow = `apiVersion: core.oam.dev/v1alpha1\nkind: Workflow\nmetadata: {name: flow}\nsteps: [${deploy("s", "far")}]\n`;
    const files = { "far.yaml": policyResource, "flow.yaml": flow };
    assert.deepEqual(await wordsOf(`${placed({})}  workflow: {ref: flow}\n`, files), {
      "local/far": ["web plain"],
    });
  });

  test("the hub gets the objects of a custom policy and of a controlPlaneOnly trait", async () => {
    const components = [component("web", "traits: [{type: on-hub}]")];
    assert.deepEqual(
      await wordsOf({ components, policies: [topology("a", "east"), entry("m", "memo", "")] }),
      {
        "east/a": ["web plain"],
        "local/default": ["m", "key-a"],
      },
    );
  });

  test("a trait that manages the workload keeps it from being applied", async () => {
    const [{ resources }] = await placementsOf({
      components: [component("web", "traits: [{type: manager}]")],
    });
    assert.deepEqual(
      resources.map(({ kind, metadata }) => [kind, metadata.labels["trait.oam.dev/manage-workload"]]),
      [["Secret", "true"]],
    );
  });

  test("deploy leaves out Terraform components unless told otherwise", async () => {
    const bucket =
      'bucket: {\ntype: "component"\nattributes: schematic: terraform: configuration: #"variable "acl" {default = 1}"#\n}\ntemplate: parameter: {}\n';
    const kinds = async (properties: string) => {
      const parts = {
        components: ["{name: b, type: bucket, properties: {}}"],
        steps: [entry("s", "deploy", properties)],
      };
      return (await placementsOf(parts, { "bucket.cue": bucket }))[0].resources.map(({ kind }) => kind);
    };
    assert.deepEqual(await kinds(""), []);
    assert.deepEqual(await kinds("ignoreTerraformComponent: false"), ["Configuration"]);
  });

  test("what cannot be followed, or is never deployed, is said", async () => {
    const own = definition("workflow-step", "own", "apply: op.#ApplyApplication & {}", {
      imports: 'import "vela/op"',
    });
    assert.match(
      (await outcomeOf({ steps: [entry("s", "own", "")] }, { "own.cue": own })).text,
      /applies components in its own way/,
    );
    const steps = ["{name: s, type: apply-component, if: status.t.failed, properties: {component: web}}"];
    assert.match((await outcomeOf({ steps })).text, /runs only if status.t.failed/);
    assert.match((await outcomeOf({ steps: ["{name: s, type: suspend}"] })).text, /No step deploys web/);
  });
});

suite("env-binding", () => {
  const binding = (...envs: string[]) => [entry("b", "env-binding", `envs: [${envs}]`)];
  const env = (name: string, more = "") =>
    `{name: ${name}, placement: {namespaceSelector: {name: a}}, ${more}}`;
  const patch = (word: string) => `patch: {components: [{name: web, properties: {word: ${word}}}]}`;

  test("each env is patched, filtered and placed", async () => {
    const policies = binding(
      env("test", `${patch("one")}, selector: {components: [web]}`),
      "{name: prod, placement: {clusterSelector: {name: east}}}",
    );
    assert.deepEqual(await wordsOf({ components: both, policies }), {
      "local/a": ["web one"],
      "east/default": ["web plain", "db plain"],
    });
  });

  test("a later env in the same place wins only if it patches the properties", async () => {
    const then = (more: string) =>
      wordsOf({ policies: binding(env("first", patch("one")), env("second", more)) });
    assert.deepEqual(await then(patch("two")), { "local/a": ["web two"] });
    assert.deepEqual(await then(""), { "local/a": ["web one"] });
  });

  test("one component with outputs keeps all from being deployed", async () => {
    const components = [component("web"), component("db", "outputs: [{name: o, valueFrom: output}]")];
    const { data, faults } = await outcomeOf({ components, policies: binding(env("test")) });
    assert.deepEqual([data[0].resources, faults], [[], ["warning outputs"]]);
  });

  const step = (properties: string) => [entry("s", "deploy2env", properties)];
  failures({
    "labels in a selector": [
      { policies: binding("{name: t, placement: {clusterSelector: {labels: {a: b}}}}") },
      "labels",
    ],
    "an env without a placement": [{ policies: binding("{name: t}") }, "name: t"],
    "an unknown field in a patch": [
      { policies: binding(env("t", "patch: {components: [{name: web, props: {}}]}")) },
      "props",
    ],
    "two different envs of one name": [
      { policies: binding(env("t", patch("one")), env("t", patch("two"))) },
      "t",
    ],
    "an unknown env": [{ policies: binding(env("test")), steps: step("policy: b, env: tset") }, "tset"],
    "an unknown policy": [{ policies: binding(env("test")), steps: step("policy: c, env: test") }, "c"],
    "a step that names no policy": [
      { policies: binding(env("test")), steps: step("env: test") },
      "properties",
    ],
  });
});

suite("what fails a deploy step", () => {
  const listing = (type: string, properties: string) => ({
    policies: [entry("p", type, properties)],
    steps: [deploy("s", "p")],
  });
  failures({
    "an unknown field in a topology": [listing("topology", "cluster: [east]"), "cluster"],
    "an unknown field in a replication": [listing("replication", "key: [x], selector: [web]"), "key"],
    "a replication without a selector": [listing("replication", "keys: [x]"), "properties"],
    "a replication that selects nothing": [listing("replication", "keys: [x], selector: [wbe]"), "wbe"],
    "a parallelism of 0": [{ steps: [entry("s", "deploy", "parallelism: 0")] }, "0"],
    "an unknown component": [{ steps: [entry("s", "apply-component", "component: wbe")] }, "wbe"],
  });

  test("a sub-step cannot load a Policy resource", async () => {
    const steps = [`{name: g, type: step-group, subSteps: [${deploy("s", "far")}]}`];
    const { problems } = await outcomeOf({ steps }, { "far.yaml": policyResource });
    assert.match(errorsOf(problems).join(), /not for a sub-step/);
  });

  test("a policy that no step lists is not read", async () => {
    assert.deepEqual(
      (await outcomeOf({ ...listing("topology", "cluster: [east]"), steps: [deploy("s", "")] })).faults,
      [],
    );
  });
});

suite("the workflow that KubeVela makes up", () => {
  function stepsOf(text: string) {
    const { core, file } = projectOf({ "app.yaml": text });
    const { origin, mode, steps } = workflowOf(file.applications[0], core.environment);
    return [origin, mode, ...steps.map(({ name, type }) => `${name}:${type}`)].join(" ");
  }

  test("topologies come before overrides, those before envs, and those before components", () => {
    const policies = [entry("b", "env-binding", "envs: [{name: t}]"), override("one"), topology("a")];
    assert.deepEqual(
      [3, 2, 1, 0].map((count) => stepsOf(placed({ policies: policies.slice(0, count) }))),
      [
        "generated DAG deploy-a:deploy",
        "generated DAG deploy:deploy",
        "generated DAG deploy-b-t:deploy2env",
        "generated DAG web:apply-component",
      ],
    );
  });

  test("even an empty workflow runs step by step", () => {
    assert.equal(stepsOf(`${placed({})}  workflow: {}\n`), "generated StepByStep web:apply-component");
  });
});

/** Each Application gets one error, on the given text. */
function failures(cases: Record<string, [Parts, string]>) {
  for (const [title, [parts, text]] of Object.entries(cases)) {
    test(`${title} is an error`, async () => {
      const { faults, partial } = await outcomeOf(parts);
      assert.deepEqual([faults, partial], [[`error ${text}`], true]);
    });
  }
}
