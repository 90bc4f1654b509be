import assert from "node:assert/strict";
import { LogStream } from "../../server/src/cluster/actions/logs";
import type { LogScope } from "../../server/src/protocol";
import { clusterSuite, eventually, type TestCluster } from "../support/cluster";
import { Gateway } from "../support/gateway";
import { LogProxy } from "../support/log-proxy";
import { useCluster } from "./fixtures";
import { connectThrough, core, deploy } from "./live-fixtures";

clusterSuite("pod logs", function () {
  this.timeout(120_000);
  let cluster: TestCluster;
  let gateway: Gateway;
  let kubelets: LogProxy;
  let streams: LogStream[] = [];
  useCluster((started) => (cluster = started));
  setup(async () => {
    gateway = await Gateway.start(cluster, { east: cluster });
    kubelets = await LogProxy.start(cluster, gateway);
  });
  teardown(async () => {
    streams.forEach((stream) => stream.dispose());
    streams = [];
    await kubelets.stop();
    await gateway.stop();
  });

  function follow(scope: LogScope) {
    const stream = new LogStream(connectThrough(kubelets), scope);
    streams.push(stream);
    const [lines, notes]: string[][] = [[], []];
    const ended = (async () => {
      for (let batch; (batch = await stream.read()).length > 0;)
        for (const { source = "", text, isNote } of batch)
          (isNote ? notes : lines).push(`${source} ${text}`.trim());
    })();
    return {
      stream,
      ended,
      shows: (expected: string[]) =>
        eventually(() => assert.deepEqual(lines.toSorted(), expected.toSorted())),
      says: (note: RegExp) => eventually(() => assert.match(notes.join("\n"), note)),
      lines,
    };
  }

  test("follows every container of the pods that the Application owns, as they come and go", async () => {
    const { identity, addPod } = await deploy(cluster, "shop");
    const logs = follow({ application: identity });
    await logs.says(/no pods yet/);
    for (const log of ["stranger/main", "shop-a/main", "shop-a/mesh", "shop-b/main"])
      kubelets.print(log, "up");
    await addPod("stranger", { owned: false });
    await addPod("shop-a", { containers: ["main", "mesh"] });
    await addPod("shop-b");
    await logs.shows(["shop-a/main up", "shop-a/mesh up", "shop-b/main up"]);

    await cluster.api("DELETE", `${core}/pods/shop-a`);
    await logs.says(/shop-a\/mesh The pod is gone/);
    await eventually(() => assert.deepEqual([...kubelets.open.values()], ["shop-b/main"]));

    logs.stream.dispose();
    await logs.ended;
    await eventually(() => assert.deepEqual([kubelets.open.size, gateway.watches], [0, []]));
  });

  test("neither repeats nor loses a line when the connection is cut", async () => {
    const { identity, addPod } = await deploy(cluster, "cut");
    await addPod("cut-a");
    kubelets.print("cut-a/main", "one");
    kubelets.print("cut-a/main", "same", "same");
    const logs = follow({ application: identity, component: { name: "web" } });
    const expected = ["one", "same", "same", "missed"].map((text) => `cut-a/main ${text}`);
    await logs.shows(expected.slice(0, 3));
    kubelets.cut();
    kubelets.print("cut-a/main", "missed");
    await logs.shows(expected);
    await logs.says(/Trying again/);
  });

  test("shows a crashed container's last words once, and then its successor", async () => {
    const { identity, addPod } = await deploy(cluster, "crash");
    await addPod("crash-a");
    const lastState = { terminated: { exitCode: 137, reason: "OOMKilled", containerID: "test://1" } };
    const setState = (state: object) =>
      cluster.api("PATCH", `${core}/pods/crash-a/status`, {
        status: {
          containerStatuses: [
            { name: "main", image: "shop", imageID: "", ready: false, restartCount: 1, state, lastState },
          ],
        },
      });
    kubelets.print("crash-a/main", "\x1b[31mpanic\x1b[0m\x1b]0;title\x07\rgone");
    kubelets.crash("crash-a/main");
    await setState({ waiting: { reason: "CrashLoopBackOff" } });

    const resource = {
      cluster: "local",
      apiVersion: "v1",
      kind: "Pod",
      namespace: "default",
      name: "crash-a",
    };
    const logs = follow({ application: identity, resource });
    await logs.says(/previous container ended with code 137 \(OOMKilled\)\.\n.*Waiting: CrashLoopBackOff/);
    kubelets.print("crash-a/main", "again");
    await setState({ running: {} });
    await logs.shows(["crash-a/main panic\uFFFDgone", "crash-a/main again"]);
  });

  test("reaches other clusters, and a dead one spoils nothing", async () => {
    const { identity, addPod } = await deploy(cluster, "far", ["local", "east", "west"]);
    await addPod("far-a");
    gateway.fail(502, "west");
    kubelets.print("far-a/main", "here");
    kubelets.print("east/far-a/main", "there");
    const all = follow({ application: identity });
    await all.shows(["far-a/main here", "east/far-a/main there"]);
    await all.says(/Cluster west: /);
    const resource = {
      cluster: "east",
      apiVersion: "apps/v1",
      kind: "Deployment",
      namespace: "default",
      name: "far",
    };
    await follow({ application: identity, resource }).shows(["east/far-a/main there"]);
  });
});
