import assert from "node:assert/strict";
import { ApplicationFeed } from "../../server/src/cluster/application-feed";
import { Evaluator } from "../../server/src/cue/engine/evaluator";
import { engine } from "../support/engine";
import { applyAll } from "../../server/src/cluster/apply";
import { clusterSuite, statusOf, type TestCluster } from "../support/cluster";
import { FeedRecorder } from "../support/feed";
import { application, connect, useCluster } from "./fixtures";

clusterSuite("watching a real API server", function () {
  this.timeout(180_000);
  let cluster: TestCluster;
  let feed: ApplicationFeed | undefined;
  useCluster((started) => (cluster = started), { kubeVela: false });

  function watch(connection = connect(cluster)) {
    const seen = new FeedRecorder();
    const timing = { requestSeconds: 45, idleMs: 60_000, firstRetryMs: 100, longestRetryMs: 1000 };
    feed = new ApplicationFeed(connection, new Evaluator(engine), seen.record, { timing });
    return seen;
  }

  async function apply(manifest, connection = connect(cluster)) {
    assert.equal((await applyAll(connection, [manifest])).failure, undefined);
  }

  teardown(() => feed?.dispose());

  test("says that KubeVela is missing, and notices its installation", async () => {
    const seen = watch();
    await seen.stale("noKubeVela");
    assert.equal((await applyAll(connect(cluster), [application("shop")])).failure?.kind, "noKubeVela");
    await cluster.installKubeVela();
    await seen.live();
  });

  suite("with KubeVela", () => {
    suiteSetup(() => cluster.installKubeVela());
    teardown(() => cluster.kubectl(["delete", "applications", "--all", "--all-namespaces"]));

    test("follows an Application from its creation to its deletion", async () => {
      const seen = watch();
      await seen.live();
      await apply(application("shop"));
      await seen.shows("shop", { health: "progressing", message: "Waiting for the controller" });
      await cluster.patchStatus(
        "shop",
        statusOf("shop-v1", [{ name: "web", healthy: false, message: "0/1" }]),
      );
      await seen.shows("shop", { health: "progressing", phase: "runningWorkflow", message: "web: 0/1" });
      await cluster.patchStatus("shop", statusOf("shop-v1", [{ name: "web", healthy: true }]));
      await seen.shows("shop", { health: "healthy", phase: "running" });

      await apply(application("shop", { image: "shop:2" }));
      await seen.shows("shop", { generation: 2, health: "progressing" });
      await cluster.kubectl(["delete", "application", "shop"]);
      await seen.live();
    });

    test("shows a user with rights to one namespace that namespace", async () => {
      await cluster.admitGuest("team");
      await apply(application("hidden"));
      const guest = connect(cluster, "guest", "team");
      const seen = watch(guest);
      await apply(application("mine"), guest);
      await seen.live("mine");
      assert.equal(seen.state?.namespace, "team");
    });

    test("says so when the user may list nothing", async () => {
      const seen = watch(connect(cluster, "guest", "default"));
      await seen.stale("forbidden");
      assert.match(seen.state!.stale!.message, /cannot list .* in the namespace "default"/);
    });

    for (const signal of ["SIGTERM", "SIGKILL"] as const) {
      test(`is stale after the server's ${signal}, and recovers unaided`, async () => {
        await apply(application("before"));
        const seen = watch();
        await seen.live("before");

        await cluster.stopApiServer(signal);
        try {
          await seen.stale("unreachable");
          assert.deepEqual(seen.names, ["before"]);
          const { failure } = await applyAll(connect(cluster), [application("after")]);
          assert.match(failure!.message, /^Cannot reach test at https:.*: the connection was refused\./);
        } finally {
          await cluster.startApiServer();
        }
        await seen.live("before");
        await apply(application("after"));
        await seen.live("after", "before");
      });
    }
  });
});
