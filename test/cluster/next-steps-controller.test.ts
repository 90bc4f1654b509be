import assert from "node:assert/strict";
import { operateWorkflow } from "../../server/src/cluster/actions/workflow";
import { applyAll } from "../../server/src/cluster/apply";
import { swallowedEdit } from "../../server/src/cluster/publish-version";
import { recordedIn } from "../../server/src/cluster/records";
import { currentRevision } from "../../server/src/cluster/revisions";
import { controllerSuite, eventually, type TestCluster } from "../support/cluster";
import { application, connect, useCluster } from "./fixtures";

const definition = (kind: string, metadata: object, template: string, spec = {}) => ({
  apiVersion: "core.oam.dev/v1beta1",
  kind,
  metadata,
  spec: { ...spec, schematic: { cue: { template: `${template}\nparameter: {}` } } },
});
const note = (value: string, namespace = "vela-system") =>
  definition(
    "ComponentDefinition",
    { name: "note", namespace },
    `output: {apiVersion: "v1", kind: "ConfigMap", data: a: "${value}"}`,
    {
      workload: { definition: { apiVersion: "v1", kind: "ConfigMap" } },
    },
  );
const gate = (template: string) => definition("WorkflowStepDefinition", { name: "gate" }, template);

const user = (name: string, annotations = {}, { type = "note", namespace = "default", spec = {} } = {}) =>
  application(name, {
    metadata: { annotations, namespace },
    spec: { components: [{ name, type }], ...spec },
  });
const published = (version: string) => ({ "app.oam.dev/publishVersion": version });
const following = { "app.oam.dev/autoUpdate": "true" };

controllerSuite("the next steps after an apply, with KubeVela's controller", function () {
  this.timeout(180_000);
  let cluster: TestCluster;
  useCluster((started) => (cluster = started));
  suiteSetup(() => cluster.startController([]));

  /** Gives each Application's remedies. */
  async function apply(...resources) {
    const { nextSteps = [], failure } = await applyAll(connect(cluster), resources, { patienceMs: 5000 });
    assert.equal(failure, undefined);
    return Object.fromEntries(
      nextSteps.map(({ application, remedies }) => [application.name, remedies.join()]),
    );
  }
  const reaches = (phase: string, name: string, namespace = "default") =>
    eventually(async () => {
      const { status } = await cluster.get("application", name, namespace);
      assert.deepEqual([status.status, status.workflow.finished], [phase, true]);
    });
  const holds = (name: string, value: string) =>
    eventually(async () => assert.equal((await cluster.get("configmap", name)).data.a, value));
  async function restart(name: string) {
    await operateWorkflow(connect(cluster), (await cluster.get("application", name)).metadata, "restart");
  }

  test("each remedy deploys a changed definition, and a plain restart does not", async () => {
    await cluster.kubectl(["create", "namespace", "own"]);
    await apply(note("one"), note("one", "own"));
    const users = [
      user("plain"),
      user("tied", published("v1")),
      user("auto", following),
      user("pinned", {}, { type: "note@v1" }),
      user("shadowed", {}, { namespace: "own" }),
    ];
    assert.deepEqual(await apply(...users), {});
    for (const { metadata } of users) await reaches("running", metadata.name, metadata["namespace"]);

    const annotated = user("plain", { team: "a" });
    assert.deepEqual(await apply(note("two"), annotated), {
      plain: "autoUpdate",
      tied: "publish",
      auto: "restart",
    });
    for (const name of ["plain", "tied", "auto"]) {
      await restart(name);
      await reaches("running", name);
      await holds(name, name === "auto" ? "two" : "one");
    }
    assert.deepEqual(await apply(user("plain", following), user("tied", published("v2"))), {});
    await holds("plain", "two");
    await holds("tied", "two");
  });

  test("a failed workflow takes a mended step with a restart, unless it has a publishVersion", async () => {
    const spec = { workflow: { steps: [{ name: "gate", type: "gate" }] } };
    const users = [user("free", {}, { spec }), user("held", published("v1"), { spec })];
    await apply(
      note("two"),
      gate('import "vela/builtin"\nshut: builtin.#Fail & {$params: message: "shut"}'),
      ...users,
    );
    for (const name of ["free", "held"]) await reaches("workflowFailed", name);
    assert.deepEqual(await apply(...users), { free: "restart", held: "restart" });

    assert.deepEqual(await apply(gate(""), ...users), { free: "restart", held: "publish" });
    assert.deepEqual(await apply(...users), { free: "restart", held: "restart,publish" });
    for (const name of ["free", "held"]) await restart(name);
    await reaches("running", "free");
    await reaches("workflowFailed", "held");
    await apply(user("held", published("v2"), { spec }));
    await reaches("running", "held");
    assert.deepEqual(await apply(gate("more: 1")), { free: "restart", held: "publish" });
  });

  test("a restart takes a mended trait, and not a mended component", async () => {
    const status = { healthPolicy: 'isHealth: context.output.data.a == "good"' };
    const sick = (value: string) => {
      const { spec, ...rest } = note(value);
      return { ...rest, metadata: { name: "sick" }, spec: { ...spec, status } };
    };
    const cure = (value: string) =>
      definition(
        "TraitDefinition",
        { name: "cure" },
        `// +patchStrategy=retainKeys\npatch: data: a: "${value}"`,
      );
    const using = (name: string, traits: object[]) =>
      user(
        name,
        {},
        {
          spec: {
            components: [{ name, type: "sick", traits }],
            workflow: {
              steps: [{ name, type: "apply-component", timeout: "3s", properties: { component: name } }],
            },
          },
        },
      );
    const [bare, dressed] = [using("bare", []), using("dressed", [{ type: "cure" }])];
    await apply(sick("bad"), cure("bad"), bare, dressed);
    for (const name of ["bare", "dressed"]) await reaches("workflowFailed", name);

    assert.deepEqual(await apply(cure("good")), { dressed: "restart" });
    await restart("dressed");
    await reaches("running", "dressed");

    assert.deepEqual(await apply(sick("good")), { bare: "autoUpdate", dressed: "autoUpdate" });
    await restart("bare");
    await reaches("workflowFailed", "bare");
    assert.deepEqual(await apply(bare), { bare: "autoUpdate" });
    await apply({ ...bare, metadata: { ...bare.metadata, annotations: following } });
    await reaches("running", "bare");
  });

  test("a definition that returns to what runs leaves nobody behind", async () => {
    const part = (value: string) => ({ ...note(value), metadata: { name: "part" } });
    const mark = (value: string) =>
      definition("TraitDefinition", { name: "mark" }, `patch: data: b: "${value}"`);
    const using = (name: string, annotations = {}) =>
      user(name, annotations, { spec: { components: [{ name, type: "part", traits: [{ type: "mark" }] }] } });
    const users = [using("loose"), using("fixed", published("v1"))];
    await apply(part("A"), mark("A"), ...users);
    for (const name of ["loose", "fixed"]) await reaches("running", name);

    for (const version of [part, mark])
      for (const along of [[], users]) {
        assert.deepEqual(await apply(version("B"), ...along), { loose: "autoUpdate", fixed: "publish" });
        assert.deepEqual(await apply(version("A"), ...along), {});
      }
    // The new annotation brings a pass of the controller, which records the trait and does not deploy it.
    assert.equal((await apply(mark("B"), using("loose", { team: "a" }))).loose, "autoUpdate");
    assert.equal((await cluster.get("configmap", "loose")).data.b, "A");
  });

  test("a revision's record of a policy or a step does not tell which version has run", async () => {
    const map = (name: string, value: string) =>
      `{apiVersion: "v1", kind: "ConfigMap", metadata: {name: "${name}", namespace: "default"}, data: a: "${value}"}`;
    const versions = (value: string) => [
      definition("PolicyDefinition", { name: "rule" }, `output: ${map("ruled", value)}`),
      definition(
        "WorkflowStepDefinition",
        { name: "stamp" },
        `import "vela/kube"\nput: kube.#Apply & {$params: value: ${map("stamped", value)}}`,
      ),
    ];
    const spec = {
      policies: [{ name: "rule", type: "rule", properties: {} }],
      workflow: { steps: [{ name: "stamp", type: "stamp" }] },
    };
    const recorded = async () => {
      const revision = await currentRevision(connect(cluster), await cluster.get("application", "vague"));
      return recordedIn(revision!).flatMap(({ name, resource }) =>
        name === "note" ? [] : `${name} ${/data: a: \\"(.)/.exec(JSON.stringify(resource))?.[1]}`,
      );
    };
    await apply(note("two"), ...versions("A"), user("vague", {}, { spec }));
    await reaches("running", "vague");

    await apply(...versions("B"), user("vague", { team: "a" }, { spec }));
    await holds("ruled", "B");
    await holds("stamped", "A");
    assert.deepEqual(await recorded(), ["rule A", "stamp B"]);
    await restart("vague");
    await holds("stamped", "B");
    assert.deepEqual(await recorded(), ["rule A", "stamp B"]);
    assert.deepEqual(await apply(versions("A")[0]), { vague: "restart" });
  });

  test("a first publishVersion must not be that of the running version's tracker", async () => {
    await apply(note("two"), user("first"));
    await reaches("running", "first");
    const offer = await swallowedEdit(connect(cluster), user("first", published("v1")));
    assert.deepEqual([offer?.freshVersion, offer?.isUnusable], ["v2", true]);
    assert.equal(await swallowedEdit(connect(cluster), user("first", published("v2"))), undefined);
    await apply(note("three"), user("first", published("v2")));
    await holds("first", "three");
  });
});
