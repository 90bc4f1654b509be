import assert from "node:assert/strict";
import { folderWith, velaLs } from "../support/cli";
import { controllerSuite, eventually, type TestCluster } from "../support/cluster";
import { watchByCli } from "../support/watching";
import { application, useCluster } from "./fixtures";

const note = {
  apiVersion: "core.oam.dev/v1beta1",
  kind: "ComponentDefinition",
  metadata: { name: "note", namespace: "vela-system" },
  spec: {
    workload: { type: "autodetects.core.oam.dev" },
    status: { healthPolicy: "isHealth: context.output.data.text == parameter.text" },
    schematic: {
      cue: {
        template: `
          output: {apiVersion: "v1", kind: "ConfigMap", data: text: parameter.text}
          outputs: (parameter.key): {apiVersion: "v1", kind: "Secret", metadata: name: context.name}
          if parameter.budget != _|_ {outputs: budget: {apiVersion: parameter.budget, kind: "PodDisruptionBudget"}}
          parameter: {text: string, budget?: string, key: *"plain" | string}`,
      },
    },
  },
};

controllerSuite("what check foretells, beside KubeVela's controller", function () {
  this.timeout(180_000);
  let cluster: TestCluster;
  useCluster((started) => (cluster = started));
  const apply = (manifest: object) => cluster.kubectl(["apply", "--server-side", "-f", "-"], manifest);
  suiteSetup(async () => {
    await cluster.startController(["deploy"]);
    await apply(note);
  });

  /** Our codes for an Application of such notes, which is then applied. */
  async function deploy(name: string, notes: object[], ...policies: object[]) {
    const components = notes.map((each, index) => ({ name: `${name}${index}`, type: "note", ...each }));
    const here = { name: "here", type: "topology", properties: { clusters: ["local"] } };
    const manifest = application(name, { spec: { components, policies: [here, ...policies] } });
    await apply(manifest);
    const folder = folderWith({ "note.json": JSON.stringify(note), "app.json": JSON.stringify(manifest) });
    const { lines } = velaLs(["check", "--json", "app.json", "--defs", "note.json"], folder);
    return lines[0].diagnostics.map(({ code }) => code);
  }

  const comesTo = (name: string, pattern: RegExp) =>
    eventually(async () =>
      assert.match(JSON.stringify((await cluster.get("application", name)).status), pattern),
    );

  test("a healthPolicy does not see an override", async () => {
    const components = [{ name: "changed0", properties: { text: "b" } }];
    const override = { name: "other", type: "override", properties: { components } };
    assert.deepEqual(await deploy("changed", [{ properties: { text: "a" } }], override), ["status-error"]);
    await comesTo("changed", /"status":"unhealthy"/);
    const watch = watchByCli("changed", cluster.env);
    try {
      await watch.until(({ components }) => assert.equal(components[0].resources.length, 2));
      assert.equal((await watch.shows("unhealthy")).controller, undefined);
    } finally {
      await watch.stop();
    }
  });

  test("an object of a removed version fails the workflow", async () => {
    const notes = [{ properties: { text: "a", budget: "policy/v1beta1" } }];
    assert.deepEqual(await deploy("old", notes), ["removed-api-version"]);
    await comesTo("old", /no matches for kind/);
  });

  test("a deploy step reads no output beside a key with a hyphen", async () => {
    const pair = (key: string) => [
      { properties: { text: "a", key }, outputs: [{ name: "text", valueFrom: "output.data.text" }] },
      { properties: { text: "a" }, inputs: [{ from: "text", parameterKey: "key" }] },
    ];
    assert.deepEqual(await deploy("plain", pair("ab")), []);
    await comesTo("plain", /"status":"running"/);
    assert.deepEqual(await deploy("hyphen", pair("a-b")), ["invalid-output"]);
    await comesTo("hyphen", /failed to lookup value/);
  });
});
