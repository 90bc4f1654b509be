import assert from "node:assert/strict";
import { applyAll } from "../../server/src/cluster/apply";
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
  suiteSetup(() => cluster.startController(["deploy", "override", "topology"]));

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
});
