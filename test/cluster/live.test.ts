import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { clusterSuite, eventually, statusOf, type TestCluster } from "../support/cluster";
import {
  create,
  deploy,
  deployment,
  labelsOf,
  reference,
  running,
  setReady,
  webDefinition,
} from "../support/deployed";
import { Gateway } from "../support/gateway";
import { watchByCli, watchByLsp } from "../support/watching";
import { useCluster } from "./fixtures";

const vela = "core.oam.dev/v1beta1";
const packed = (content: object) => ({
  type: "gzip",
  data: gzipSync(JSON.stringify(content)).toString("base64"),
});

function tracker(application: string, applicationGeneration: number, entries: object[]) {
  const name = `${application}-v${applicationGeneration}`;
  return {
    apiVersion: vela,
    kind: "ResourceTracker",
    metadata: { name, labels: labelsOf(application, { "app.oam.dev/appRevision": name }) },
    spec: { type: "versioned", applicationGeneration, compression: packed(entries) },
  };
}

clusterSuite("live health on real API servers", function () {
  this.timeout(180_000);
  let hub: TestCluster;
  let member: TestCluster;
  let gateway: Gateway;
  let members: Record<string, TestCluster>;
  const started: { stop(): unknown }[] = [];
  useCluster((cluster) => (hub = cluster));
  useCluster((cluster) => (member = cluster), { kubeVela: false });

  suiteSetup(() => create(hub, webDefinition));
  setup(async () => (gateway = await Gateway.start(hub, (members = { east: member, west: member }))));
  teardown(async () => {
    for (const each of started.splice(0)) await each.stop();
    await gateway.stop();
    await hub.api("DELETE", `/apis/${vela}/namespaces/default/applications`);
  });

  const kept = <T extends { stop(): unknown }>(watch: T) => (started.push(watch), watch);
  const cli = (name: string) => kept(watchByCli(name, gateway.env));
  const lsp = async (env = {}) => kept(await watchByLsp({ ...gateway.env, ...env }));

  test("a crash shows while the controller still says healthy", async () => {
    const watch = cli("crash");
    await watch.shows("absent");
    await deploy(hub, "crash");
    await watch.shows("healthy");
    await setReady(hub, "crash", 0);
    const { healthy, message, controller } = await watch.shows("unhealthy");
    assert.deepEqual([healthy, message, controller.health], [false, "web: 0 of 1", "healthy"]);
  });

  test("a crash during an outage is never passed off as healthy", async () => {
    await deploy(hub, "unseen");
    const watch = cli("unseen");
    await watch.shows("healthy");
    gateway.fail("refuse");
    await watch.shows("healthy", "unreachable");
    const since = watch.results.length;
    await setReady(hub, "unseen", 0);
    gateway.mend();
    await watch.shows("unhealthy");
    assert.deepEqual(
      watch.results.slice(since).filter(({ healthy }) => healthy),
      [],
    );
  });

  test("the last version's status is not the new one's, and what it left stands apart", async () => {
    await deploy(hub, "blue");
    await create(hub, tracker("blue", 1, [reference(deployment(1, "blue"))]));
    const watch = cli("blue");
    await watch.shows("healthy");
    const application = `/apis/${vela}/namespaces/default/applications/blue`;
    await hub.api("PATCH", application, {
      spec: { components: [{ name: "web", type: "web", properties: { replicas: 2 } }] },
    });
    await watch.shows("progressing");
    const latestRevision = { name: "blue-v2", revision: 2 };
    await hub.patchStatus("blue", { latestRevision });
    await watch.until(({ message }) => assert.equal(message, "Waiting for the workflow"));
    assert.deepEqual(
      watch.results.filter(({ generation, healthy }) => generation === 2 && healthy),
      [],
    );

    const green = deployment(1, "green", labelsOf("blue", { "app.oam.dev/appRevision": "blue-v2" }));
    const recorded = { spec: { ...webDefinition.spec, status: { customStatus: 'message: "as recorded"' } } };
    await create(hub, green);
    await create(hub, tracker("blue", 2, [reference(green)]));
    await create(hub, {
      apiVersion: vela,
      kind: "ApplicationRevision",
      metadata: { name: "blue-v2", namespace: "default" },
      spec: { application: {}, compression: packed({ componentDefinitions: { web: recorded } }) },
    });
    await hub.patchStatus("blue", {
      ...statusOf("blue-v2", running([reference(green)]).status.services),
      appliedResources: [],
    });
    const { components, oldRevisions } = await watch.shows("healthy");
    assert.deepEqual(
      [
        components[0].message,
        components[0].resources[0].name,
        oldRevisions[0].revision,
        oldRevisions[0].resources[0].name,
      ],
      ["as recorded", "green", "blue-v1", "blue"],
    );
  });

  test("a managed workload is followed through its trait's object", async () => {
    const annotations = {
      "trait.oam.dev/workload-gvk": '{"apiVersion":"apps/v1","kind":"Deployment"}',
      "trait.oam.dev/workload-name": "managed-v1",
    };
    const labels = labelsOf("managed", {
      "app.oam.dev/resourceType": "TRAIT",
      "trait.oam.dev/type": "rollout",
    });
    const manager = {
      apiVersion: "v1",
      kind: "ConfigMap",
      metadata: { name: "manager", namespace: "default", labels, annotations },
    };
    await create(hub, manager);
    await create(hub, running([reference(manager)], "managed"));
    const watch = cli("managed");
    await watch.until(({ message }) => assert.match(message, /managed-v1 does not exist/));
    await create(hub, deployment(1, "managed-v1", {}));
    await watch.shows("healthy");
    await setReady(hub, "managed-v1", 0);
    await watch.shows("unhealthy");
  });

  const outages = {
    "refuses connections": [() => gateway.fail("refuse", "west"), /connection was cut/],
    "is reported dead": [() => gateway.fail(503, "west"), /west \(behind test\) is not available/],
    hangs: [() => gateway.fail("hang", "west"), /west \(behind test\) did not answer|has not answered/],
    "is unknown": [() => gateway.fail(404, "west"), /no gateway to west/],
  } as const;
  for (const [index, [what, [fail, message]]] of Object.entries(outages).entries())
    test(`a cluster that ${what} is unreachable, spoils no other, and comes back`, async () => {
      const name = `spread-${index}`;
      const placesAre = (watch: ReturnType<typeof cli>, local: string, east: string, west: string) =>
        watch.until(({ places, stale }) => {
          const healths = Object.fromEntries(places.map(({ cluster, health }) => [cluster, health]));
          assert.deepEqual([healths, stale], [{ local, east, west }, undefined]);
        });
      await deploy(hub, name, { "": hub, ...members });
      const early = cli(name);
      await placesAre(early, "healthy", "healthy", "healthy");
      fail();
      const late = cli(name);
      for (const watch of [early, late])
        assert.match((await placesAre(watch, "healthy", "healthy", "unreachable")).message, message);
      await setReady(member, name, 0);
      await placesAre(early, "healthy", "unhealthy", "unreachable");
      gateway.mend();
      for (const watch of [early, late]) await placesAre(watch, "healthy", "unhealthy", "unhealthy");
    });

  test("watches are shared, and end when nothing shows them", async () => {
    const open = (...plurals: string[]) =>
      eventually(() =>
        assert.deepEqual(gateway.watches.map(({ path }) => /(\w+)\?/.exec(path)![1]).sort(), plurals),
      );
    for (const name of ["a", "b", "c"]) await deploy(hub, name);
    const { seen, focus, unwatch } = await lsp();
    await seen.live("a", "b", "c");
    await open("applications", "deployments", "resourcetrackers");
    await focus(["a"], true);
    await open("applications", "deployments", "pods", "replicasets", "resourcetrackers");
    await focus([], false);
    await seen.live();
    await open("applications");
    await focus(["b"], false);
    await setReady(hub, "b", 0);
    await seen.shows("b", { health: "unhealthy" });
    await unwatch();
    await open();
  });

  test("a shutdown ends the watches, before the exit", async () => {
    await deploy(hub, "last");
    const { seen, connection } = await lsp();
    await seen.live("last");
    assert.notDeepEqual(gateway.watches, []);
    await connection.sendRequest("shutdown");
    await eventually(() => assert.deepEqual(gateway.watches, []));
  });

  test("a collapsed row tells a crashing rollout, and then lets its pods go", async () => {
    await deploy(hub, "lagging");
    const workload = "/apis/apps/v1/namespaces/default/deployments/lagging";
    const { uid } = (await hub.api("PATCH", `${workload}/status`, { status: { replicas: 2 } })).metadata;
    const waiting = { reason: "CrashLoopBackOff" };
    await create(hub, {
      apiVersion: "v1",
      kind: "Pod",
      metadata: {
        name: "lagging",
        namespace: "default",
        labels: { app: "lagging" },
        ownerReferences: [{ apiVersion: "apps/v1", kind: "Deployment", name: "lagging", uid }],
      },
      spec: { containers: [{ name: "web", image: "shop" }] },
      status: { containerStatuses: [{ name: "web", image: "shop", ready: false, state: { waiting } }] },
    });
    const { seen } = await lsp();
    await seen.shows("lagging", { health: "progressing" });
    await seen.shows("lagging", { health: "unhealthy" });
    await hub.api("PATCH", `${workload}/status`, { status: { replicas: 1 } });
    await seen.shows("lagging", { health: "healthy" });
    await eventually(() => assert.ok(!gateway.watches.some(({ path }) => path.includes("/pods"))));
  });

  test("no token and no Secret's value is sent to the editor or stored", async () => {
    const [password, cache] = ["hunter2hunter2", path.join(hub.home, "cache")];
    const secret = {
      apiVersion: "v1",
      kind: "Secret",
      metadata: { name: "web", namespace: "default", labels: labelsOf("vault") },
      stringData: { password },
    };
    // With a plain `.data`, the controller's message would stand, and the block would prove nothing.
    const status = { customStatus: 'message: "is \\(context.output["da" + "ta"].password)."' };
    await create(hub, {
      ...webDefinition,
      metadata: { name: "vault", namespace: "vela-system" },
      spec: { ...webDefinition.spec, status },
    });
    await create(hub, secret);
    await create(hub, tracker("vault", 1, [{ ...reference(secret), raw: secret }]));
    await create(
      hub,
      running([reference(secret)], "vault", { components: [{ name: "web", type: "vault" }] }),
    );
    const { seen, focus } = await lsp({ XDG_CACHE_HOME: cache });
    await focus(["vault"], true);
    await eventually(() => assert.equal(seen.summary("vault").components[0].message, "is ."));
    const stored = await eventually(() => {
      const files = readdirSync(cache, { recursive: true, withFileTypes: true }).filter((each) =>
        each.isFile(),
      );
      assert.ok(files.some(({ name }) => name.includes("vault")));
      return files.map(({ parentPath, name }) => readFileSync(path.join(parentPath, name), "utf8"));
    });
    for (const text of [password, btoa(password), hub.tokens.admin])
      assert.ok(!JSON.stringify([seen.log, stored]).includes(text));
  });

  for (const signal of ["SIGINT", "SIGTERM"] as const)
    test(`vela-ls watch ends cleanly on ${signal}`, async () => {
      const watch = cli("none");
      await watch.shows("absent");
      watch.child.kill(signal);
      assert.deepEqual([await watch.ended, watch.errors], [[0, null], ""]);
    });

  test("vela-ls watch ends cleanly when its reader has left", async () => {
    const watch = cli("unread");
    await watch.shows("absent");
    watch.child.stdout.destroy();
    await deploy(hub, "unread");
    assert.deepEqual([await watch.ended, watch.errors], [[0, null], ""]);
  });

  test("vela-ls watch says what to do without a kubeconfig", async () => {
    const watch = watchByCli("shop", { HOME: hub.home, KUBECONFIG: path.join(hub.home, "none") });
    assert.deepEqual(await watch.ended, [1, null]);
    await eventually(() => assert.match(watch.errors, /Found no Kubernetes context .* Set KUBECONFIG/));
  });
});
