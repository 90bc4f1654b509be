import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { stringify } from "yaml";
import { applyAll } from "../../server/src/cluster/apply";
import { lagOf } from "../../server/src/cluster/outdated";
import { folderWith, program } from "../support/cli";
import { controllerSuite, eventually, type TestCluster } from "../support/cluster";
import { application, connect, useCluster } from "./fixtures";

const definition = (value: string) => ({
  apiVersion: "core.oam.dev/v1beta1",
  kind: "ComponentDefinition",
  metadata: { name: "note" },
  spec: {
    workload: { definition: { apiVersion: "v1", kind: "ConfigMap" } },
    schematic: {
      cue: { template: `output: {apiVersion: "v1", kind: "ConfigMap", data: a: "${value}"}\nparameter: {}` },
    },
  },
});

const external = (kind: string, name: string, content: object) => ({
  apiVersion: "core.oam.dev/v1alpha1",
  kind,
  metadata: { name },
  ...content,
});

controllerSuite("applying beside KubeVela's controller", function () {
  this.timeout(180_000);
  let cluster: TestCluster;
  useCluster((started) => (cluster = started));
  suiteSetup(() => cluster.startController(["deploy", "override", "topology", "webservice", "scaler"]));

  /** `file` gives the resources, of which all but the Application depend on its argument. */
  async function isOutdatedUntilNextPass(name: string, file) {
    async function outdated(value: string) {
      const { applied, failure } = await applyAll(connect(cluster), file(value), { patienceMs: 5000 });
      assert.equal(failure, undefined);
      return applied.at(-1)?.outdated?.revision;
    }
    const runs = (revision: string) =>
      eventually(async () => {
        const { status } = await cluster.get("application", name);
        assert.deepEqual([status.status, status.latestRevision.name], ["running", revision]);
      });
    await outdated("one");
    await runs(`${name}-v1`);
    assert.equal(await outdated("one"), undefined);
    assert.equal(await outdated("two"), `${name}-v1`);
    await cluster.kubectl(["annotate", "application", name, "looked=again"]);
    await runs(`${name}-v2`);
    assert.equal(await outdated("two"), undefined);
  }

  test("a definition under autoUpdate", () =>
    isOutdatedUntilNextPass("auto", (value) => [
      definition(value),
      application("auto", {
        metadata: { annotations: { "app.oam.dev/autoUpdate": "true" } },
        spec: { components: [{ name: "auto", type: "note" }] },
      }),
    ]));

  test("a Policy that a Workflow names", () =>
    isOutdatedUntilNextPass("outer", (value) => [
      definition("two"),
      external("Policy", "more", {
        type: "override",
        properties: { components: [{ properties: { value } }] },
      }),
      external("Workflow", "flow", {
        steps: [{ name: "a", type: "deploy", properties: { policies: ["more"] } }],
      }),
      application("outer", {
        spec: { components: [{ name: "outer", type: "note" }], workflow: { ref: "flow" } },
      }),
    ]));

  test("the controller's copies of what is unchanged call for no new publishVersion", async () => {
    const file = (value: string) => [
      external("Policy", "extra", {
        type: "override",
        properties: { components: [{ properties: { cpu: value } }] },
      }),
      external("Workflow", "way", {
        steps: [{ name: "a", type: "deploy", properties: { policies: ["extra"] } }],
      }),
      application("still", {
        metadata: { annotations: { "app.oam.dev/publishVersion": "v1" } },
        spec: {
          components: [
            { name: "still", type: "webservice", properties: { image: "a" }, traits: [{ type: "scaler" }] },
          ],
          workflow: { ref: "way" },
        },
      }),
    ];
    await applyAll(connect(cluster), file("1"));
    await eventually(async () =>
      assert.equal((await cluster.get("application", "still")).status.status, "running"),
    );
    const held = (value: string) => lagOf(connect(cluster), file(value)[2], [], file(value));
    assert.equal(await held("1"), undefined);
    const lag = await held("2");
    assert.deepEqual([lag?.changed, lag?.freshVersion], [["Policy extra"], "v2"]);
  });

  test("nor does a type that is used both with and without its revision", async () => {
    const twice = (value: string) => ({ ...definition(value), metadata: { name: "twice" } });
    const components = [
      { name: "latest", type: "twice" },
      { name: "first", type: "twice@v1" },
    ];
    const metadata = { annotations: { "app.oam.dev/publishVersion": "v1" } };
    const file = [twice("two"), application("both", { metadata, spec: { components } })];
    await applyAll(connect(cluster), [twice("one")]);
    await applyAll(connect(cluster), file);
    await eventually(async () =>
      assert.equal((await cluster.get("application", "both")).status.status, "running"),
    );
    assert.equal(await lagOf(connect(cluster), file[1], [], file), undefined);
  });

  test("--publish goes by what the revision has recorded, whichever apply brought the change", async () => {
    const file = application("tied", {
      metadata: { annotations: { "app.oam.dev/publishVersion": "v1" } },
      spec: { components: [{ name: "tied", type: "memo" }] },
    });
    const memo = (value: string) => stringify({ ...definition(value), metadata: { name: "memo" } });
    const cwd = folderWith({ "app.yaml": stringify(file), "defs/memo.yaml": memo("one") });
    const edit = (value: string) => writeFileSync(path.join(cwd, "defs/memo.yaml"), memo(value));
    const env = { ...process.env, ...cluster.env };
    const velaLs = (...args: string[]) =>
      spawnSync(process.execPath, [program, "apply", ...args], { cwd, env, encoding: "utf8" });
    /** Gives the exit code, the file's version, and the value that runs. */
    async function apply(...flags: string[]) {
      const { status } = velaLs("app.yaml", "--wait", ...flags);
      const [version] = /(?<=publishVersion: ).*/.exec(readFileSync(path.join(cwd, "app.yaml"), "utf8"))!;
      return [status, version, (await cluster.get("configmap", "tied")).data.a];
    }
    const all = ["--with-definitions", "defs"];
    assert.deepEqual(await apply(...all), [0, "v1", "one"]);

    edit("two");
    assert.deepEqual(await apply(...all), [1, "v1", "one"]);
    assert.deepEqual(await apply(...all), [1, "v1", "one"]);
    assert.deepEqual(await apply(...all, "--publish"), [0, "v2", "two"]);
    assert.deepEqual(await apply(...all, "--publish"), [0, "v2", "two"]);

    edit("three");
    assert.equal(velaLs("defs/memo.yaml").status, 0);
    assert.deepEqual(await apply(), [0, "v2", "two"]);
    edit("two");
    assert.deepEqual(await apply(...all, "--publish"), [0, "v2", "two"]);

    edit("four");
    assert.deepEqual(await apply(...all, "--publish"), [0, "v3", "four"]);
    edit("five");
    assert.equal(velaLs("defs/memo.yaml").status, 0);
    assert.deepEqual(await apply("--publish"), [0, "v3", "four"]);
    assert.deepEqual(await apply(...all, "--publish"), [0, "v4", "five"]);

    const refused = { ...definition("six"), metadata: { name: "memo" } };
    writeFileSync(
      path.join(cwd, "defs/memo.yaml"),
      stringify({ ...refused, spec: { ...refused.spec, podSpecPath: 5 } }),
    );
    assert.deepEqual(await apply(...all, "--publish", "--ignore-errors"), [1, "v4", "five"]);
  });
});
