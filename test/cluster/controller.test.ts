import assert from "node:assert/strict";
import { controllerSuite, eventually, type TestCluster } from "../support/cluster";
import { webDefinition } from "../support/deployed";
import type { Kubelet } from "../support/kubelet";
import { watchByCli } from "../support/watching";
import { application, useCluster } from "./fixtures";

const counted = {
  ...webDefinition,
  spec: {
    workload: { definition: { apiVersion: "apps/v1", kind: "Deployment" } },
    status: webDefinition.spec.status,
    schematic: {
      cue: {
        template: `
          output: {apiVersion: "apps/v1", kind: "Deployment", spec: {
            replicas: parameter.replicas
            selector: matchLabels: app: context.name
            template: {metadata: labels: app: context.name, spec: containers: [{name: "main", image: "counted"}]}
          }}
          parameter: replicas: int`,
      },
    },
  },
};

controllerSuite("live health beside KubeVela's controller", function () {
  this.timeout(180_000);
  let cluster: TestCluster;
  let kubelet: Kubelet;
  let watch: ReturnType<typeof watchByCli>;
  useCluster((started) => (cluster = started));
  suiteSetup(async () => {
    kubelet = await cluster.startController(["webservice", "scaler", "gateway", "garbage-collect"]);
  });
  teardown(() => watch.stop());

  const apply = (manifest: object) => cluster.kubectl(["apply", "--server-side", "-f", "-"], manifest);

  /** Makes the controller look again, and compares all that it then says with what we say. */
  async function agrees(name: string) {
    await cluster.kubectl(["annotate", "application", name, `looked=${Date.now()}`, "--overwrite"]);
    const told = ({ healthy, message, details }) => ({ healthy, message: message || undefined, details });
    const ours = (part) => told({ ...part, healthy: part.health === "healthy" });
    const byType = (traits, read) => Object.fromEntries(traits.map((trait) => [trait.type, read(trait)]));
    await eventually(async () => {
      const { services } = (await cluster.get("application", name)).status;
      const { components, controller } = watch.results.at(-1);
      assert.equal(controller, undefined);
      assert.deepEqual(
        components.map((each) => [each.name, ours(each), byType(each.traits, ours)]),
        services.map((each) => [each.name, told(each), byType(each.traits ?? [], told)]),
      );
    });
  }

  test("from the first apply to the deletion", async () => {
    const shop = (name: string, image: string) => {
      const traits = [
        { type: "scaler", properties: { replicas: 2 } },
        { type: "gateway", properties: { domain: "shop.example", http: { "/": 80 } } },
      ];
      const policies = [{ name: "keep", type: "garbage-collect", properties: { keepLegacyResource: true } }];
      return application("shop", {
        spec: { components: [{ name, type: "webservice", properties: { image }, traits }], policies },
      });
    };
    watch = watchByCli("shop", cluster.env);
    await watch.shows("absent");
    await apply(shop("blue", "shop:1"));
    await watch.shows("healthy");
    await agrees("shop");

    await kubelet.set("shop:1", "crashing");
    await watch.until(({ message }) => assert.match(message, /Ready:0\/2 — 2 pods: .*CrashLoopBackOff/));
    assert.equal((await cluster.get("application", "shop")).status.status, "running");
    assert.equal((await watch.shows("unhealthy")).controller.health, "healthy");
    await agrees("shop");
    await kubelet.set("shop:1", "ready");
    await watch.shows("healthy");
    await agrees("shop");

    await kubelet.set("shop:2", "pending");
    await apply(shop("blue", "shop:2"));
    await watch.until(({ message }) => assert.match(message, /Rolling out/));
    assert.deepEqual(
      watch.results.filter(({ generation, health }) => generation === 2 && health !== "progressing"),
      [],
    );
    await kubelet.set("shop:2", "ready");
    assert.equal((await watch.shows("healthy")).revision, "shop-v2");

    await apply(shop("green", "shop:3"));
    await watch.until(({ health, revision }) => assert.deepEqual([health, revision], ["healthy", "shop-v3"]));
    await kubelet.set("shop:2", "crashing");
    await watch.until(({ health, oldRevisions }) => {
      const { name, health: oldHealth } = oldRevisions[0].resources.find(({ kind }) => kind === "Deployment");
      assert.deepEqual(
        [health, oldRevisions[0].revision, name, oldHealth],
        ["healthy", "shop-v2", "blue", "unhealthy"],
      );
    });
    await agrees("shop");

    await cluster.kubectl(["delete", "application", "shop"]);
    await watch.shows("absent");
    assert.deepEqual(
      watch.results.filter(({ stale }) => stale),
      [],
    );
  });

  test("tells of a crash in a component that the workflow has not reached", async () => {
    const pair = (version: number) => {
      const component = (name: string) => ({
        name,
        type: "webservice",
        properties: { image: `${name}:${version}` },
      });
      const components = [component("first"), { ...component("second"), dependsOn: ["first"] }];
      return application("pair", { spec: { components } });
    };
    watch = watchByCli("pair", cluster.env);
    await apply(pair(1));
    await watch.shows("healthy");
    await kubelet.set("first:2", "pending");
    await apply(pair(2));
    const second = (health: string, message: RegExp) =>
      watch.until(({ components }) => {
        assert.equal(components[1].health, health);
        assert.match(components[1].message, message);
      });
    await second("unknown", /^Not deployed yet; pair-v1 still runs, 1\/1 ready/);
    await kubelet.set("second:1", "crashing");
    await second("unhealthy", /^0\/1 ready in pair-v1; the new version is not deployed yet/);
    await watch.until(({ health, message }) => {
      assert.equal(health, "progressing");
      assert.match(message, /^second: 0\/1 ready in pair-v1.*CrashLoopBackOff/);
    });
    await kubelet.set("first:2", "ready");
    assert.equal((await watch.shows("healthy")).revision, "pair-v2");
  });

  test("with a definition that has details", async () => {
    await apply(counted);
    await apply(
      application("till", {
        spec: { components: [{ name: "till", type: "web", properties: { replicas: 2 } }] },
      }),
    );
    watch = watchByCli("till", cluster.env);
    assert.deepEqual((await watch.shows("healthy")).components[0].details, { ready: "2" });
    await agrees("till");
    await kubelet.set("counted", "crashing");
    await watch.until(({ components }) => assert.deepEqual(components[0].details, { ready: "0" }));
    await agrees("till");
  });
});
