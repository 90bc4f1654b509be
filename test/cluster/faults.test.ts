import assert from "node:assert/strict";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { ApplicationFeed } from "../../server/src/cluster/application-feed";
import { ClusterConnection } from "../../server/src/cluster/connection";
import { Evaluator } from "../../server/src/cue/engine/evaluator";
import { clusterSuite, eventually, type TestCluster } from "../support/cluster";
import { create, deploy, setReady, webDefinition } from "../support/deployed";
import { engine } from "../support/engine";
import { FeedRecorder } from "../support/feed";
import { Gateway } from "../support/gateway";
import { useCluster } from "./fixtures";

const timing = { requestSeconds: 2, idleMs: 5000, firstRetryMs: 100, longestRetryMs: 1000 };

clusterSuite("faults while watching", function () {
  this.timeout(180_000);
  let cluster: TestCluster;
  let gateway: Gateway;
  let feed: ApplicationFeed | undefined;
  let seen: FeedRecorder;
  useCluster((started) => (cluster = started));

  suiteSetup(async () => {
    await create(cluster, webDefinition);
    await deploy(cluster, "shop");
  });
  setup(async () => {
    gateway = await Gateway.start(cluster);
    await setReady(cluster, "shop", 0);
  });
  teardown(async () => {
    feed?.dispose();
    await gateway.stop();
    for (const token of Object.values(cluster.tokens)) assert.ok(!JSON.stringify(seen.log).includes(token));
  });

  const file = (name: string) => path.join(cluster.home, name);

  /** The first of three files, one of them missing, overrides the administrator's entry. */
  const logInAs = (user: object) =>
    writeFileSync(file("user"), JSON.stringify({ users: [{ name: "admin", user }] }));

  function watch({ user = { token: cluster.tokens.admin } as object, timeoutMs = 30_000, pace = {} } = {}) {
    logInAs(user);
    const KUBECONFIG = [file("user"), file("missing"), gateway.kubeconfig].join(path.delimiter);
    const target = { context: "test", namespace: "default", server: gateway.server };
    const connection = new ClusterConnection(target, { ...cluster.env, KUBECONFIG }, timeoutMs);
    seen = new FeedRecorder();
    feed = new ApplicationFeed(connection, new Evaluator(engine), seen.record, {
      timing: { ...timing, ...pace },
    });
  }

  /** The controller has called it healthy throughout, so only the workload's watch knows better. */
  const crashed = () => seen.shows("shop", { health: "unhealthy" }).then(() => seen.live("shop"));

  /** The last verdict stands during the fault, and the first report after it has what was missed. */
  async function outlasts(kind, message: RegExp, mend: () => unknown) {
    await seen.stale(kind);
    assert.match(seen.state!.stale!.message, message);
    assert.equal(seen.summary("shop").health, "unhealthy");
    await setReady(cluster, "shop", 1);
    await mend();
    await seen.live("shop");
    await seen.shows("shop", { health: "healthy" });
  }

  const answers = [
    [401, "credentials", /Log in to it again/],
    [410, "expired", /no longer has the changes/],
    [429, "busy", /too many requests/],
    [503, "unreachable", /Check that it is running/],
    ["refuse", "unreachable", /the connection was cut/],
    ["hang", "timeout", /did not answer in time .* Check your network/],
  ] as const;
  for (const plural of ["applications", "deployments"])
    for (const [fault, kind, message] of answers)
      test(`${fault} on the watch of ${plural}`, async () => {
        watch({ timeoutMs: 5000 });
        await crashed();
        gateway.fail(fault, ({ path }) => path.includes(`/${plural}?`));
        await outlasts(kind, message, () => gateway.mend());
      });

  test("a silent cluster is noticed without waiting for a watch to end", async () => {
    watch({ pace: { requestSeconds: 600, idleMs: 600_000, pulse: { everyMs: 200, patienceMs: 2000 } } });
    await crashed();
    gateway.fail("hang");
    await outlasts("timeout", /did not answer in time/, () => gateway.mend());
  });

  test("a restarted API server", async () => {
    watch();
    await crashed();
    await cluster.stopApiServer("SIGKILL");
    await seen.stale("unreachable").finally(() => cluster.startApiServer());
    await crashed();
    await setReady(cluster, "shop", 1);
    await seen.shows("shop", { health: "healthy" });
  });

  test("a kubeconfig that goes and comes back", async () => {
    watch();
    await crashed();
    const content = readFileSync(gateway.kubeconfig);
    rmSync(gateway.kubeconfig);
    await outlasts("kubeconfig", /no longer in the kubeconfig/, () =>
      writeFileSync(gateway.kubeconfig, content),
    );
  });

  test("a token that expires, and a new login", async () => {
    watch();
    await crashed();
    logInAs({ token: "expired" });
    await outlasts("credentials", /Log in to it again/, () => logInAs({ token: cluster.tokens.admin }));
  });

  test("rights to one namespace, at first without its workloads", async () => {
    const grant = async (resource: string, namespace = "default") => {
      const name = `${resource}-reader`;
      await cluster.kubectl([
        "create",
        "role",
        name,
        "--verb=get,list,watch",
        `--resource=${resource}`,
        "-n",
        namespace,
      ]);
      await cluster.kubectl([
        "create",
        "rolebinding",
        name,
        `--role=${name}`,
        "--user=guest",
        "-n",
        namespace,
      ]);
    };
    await grant("applications");
    await grant("componentdefinitions", "vela-system");
    watch({ user: { token: cluster.tokens.guest } });
    await seen.live("shop");
    assert.equal(seen.state?.namespace, "default");
    await eventually(() =>
      assert.match(seen.summary("shop").warning!, /only the controller's view.*cannot list.*Ask/),
    );

    await grant("deployments");
    await crashed();
    gateway.fail(503);
    await outlasts("unreachable", /not available/, () => gateway.mend());
  });

  suite("a login plugin", () => {
    /** It does what the file `mood` says. */
    function plugin(mood: string) {
      writeFileSync(file("runs"), "");
      writeFileSync(file("mood"), mood);
      const script = `
        fs.appendFileSync(process.env.HOME + "/runs", process.pid + " ");
        const mood = fs.readFileSync(process.env.HOME + "/mood", "utf8");
        if (mood === "hang") setInterval(() => {}, 1000);
        else if (mood === "fail") console.error("Your session is over."), (process.exitCode = 1);
        else console.log(JSON.stringify({ status: { token: mood } }));`;
      return { exec: { command: process.execPath, args: ["-e", script] } };
    }
    const runs = () => readFileSync(file("runs"), "utf8").split(" ").filter(Boolean).map(Number);
    const cheerUp = () => writeFileSync(file("mood"), cluster.tokens.admin);

    test("runs once for many requests, which share connections", async () => {
      watch({ user: plugin(cluster.tokens.admin), pace: { requestSeconds: 1 } });
      await crashed();
      const [requests, connections] = [gateway.requests.length, gateway.connections];
      await eventually(() => assert.ok(gateway.requests.length > requests + 12));
      assert.equal(runs().length, 1);
      assert.ok(gateway.connections - connections < 4);
    });

    test("is asked again when its token is refused", async () => {
      watch({ user: plugin("revoked") });
      await seen.stale("credentials");
      cheerUp();
      await crashed();
    });

    test("that fails", async () => {
      watch();
      await crashed();
      logInAs(plugin("fail"));
      await outlasts("credentials", /Your session is over\. Try kubectl/, cheerUp);
    });

    test("that hangs is ended", async () => {
      watch({ timeoutMs: 3000 });
      await crashed();
      logInAs(plugin("hang"));
      await eventually(() => assert.equal(runs().length, 1));
      await outlasts("credentials", /has not finished/, cheerUp);
      assert.equal(runs().length, 2);
      assert.throws(() => process.kill(runs()[0], 0), { code: "ESRCH" });
    });
  });
});
