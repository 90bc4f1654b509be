import assert from "node:assert/strict";
import { existsSync, writeFileSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import {
  applicationsNotification,
  applyPlanRequest,
  applyRequest,
  type ClusterTarget,
  contextsRequest,
  unwatchRequest,
  watchApplicationsRequest,
} from "../../server/src/protocol";
import { clusterSuite, eventually, statusOf, type TestCluster } from "../support/cluster";
import { FeedRecorder } from "../support/feed";
import { type Server, startServer } from "../support/lsp";
import { useCluster } from "./fixtures";

const greeter = `
greeter: {
  type: "component"
  attributes: workload: definition: {apiVersion: "v1", kind: "ConfigMap"}
}
template: {
  output: {apiVersion: "v1", kind: "ConfigMap", data: text: parameter.text}
  parameter: text: string
}`;

const lobby = (text: string, metadata = "name: lobby") => `
apiVersion: core.oam.dev/v1beta1
kind: Application
metadata:
  ${metadata}
spec:
  components:
    - name: door
      type: greeter
      properties:
        text: ${text}
`;

clusterSuite("the built server with a real API server", function () {
  this.timeout(180_000);
  let cluster: TestCluster;
  let server: Server;
  let target: ClusterTarget;
  useCluster((started) => (cluster = started));

  setup(async () => {
    await cluster.kubectl(["config", "use-context", "test"]);
    server = await startServer({ env: cluster.env });
    const { targets, current } = await server.connection.sendRequest(contextsRequest, {});
    target = targets.find((each) => each.context === current)!;
  });
  teardown(async () => {
    assert.equal(await server.stop(), 0);
    await cluster.kubectl(["delete", "applications", "--all", "--all-namespaces"]);
  });

  /** Opens a document that is on no disk, and gives the parameters of a request about it. */
  async function open(name: string, text: string, to = target) {
    const uri = pathToFileURL(path.join(cluster.home, name)).href;
    await server.open(uri, text);
    return { textDocument: { uri }, target: to };
  }

  async function plan(name: string, text: string, to = target) {
    return server.connection.sendRequest(applyPlanRequest, await open(name, text, to));
  }

  async function apply(name: string, text: string, to = target) {
    const { applied, failure } = await server.connection.sendRequest(
      applyRequest,
      await open(name, text, to),
    );
    const lines = applied.map(({ resource, change }) => `${resource.namespace}/${resource.name} ${change}`);
    return [...lines, ...(failure ? [failure.kind] : [])].join(", ");
  }

  async function watch(to = target) {
    const seen = new FeedRecorder();
    server.connection.onNotification(applicationsNotification, seen.record);
    await server.connection.sendRequest(watchApplicationsRequest, { id: 1, target: to });
    return seen;
  }

  test("applies a CUE definition as its resource", async () => {
    assert.equal(await apply("greeter.cue", greeter), "vela-system/greeter created");
    assert.equal(await apply("greeter.cue", greeter), "vela-system/greeter unchanged");
    const { spec } = await cluster.get("componentdefinition", "greeter", "vela-system");
    assert.match(spec.schematic.cue.template, /parameter\.text/);
  });

  test("applies the newest text, read as kubectl reads it", async () => {
    assert.equal(await apply("app.yaml", lobby("hello")), "default/lobby created");
    assert.equal(await apply("app.yaml", lobby("2024-01-01")), "default/lobby changed");
    const { spec } = await cluster.get("application", "lobby");
    assert.deepEqual(spec.components[0].properties, { text: "2024-01-01" });
  });

  test("gives a Helm expression's place to the default namespace", async () => {
    const templated = lobby("hello", "name: lobby\n  namespace: {{ .Release.Namespace }}");
    assert.equal(await apply("app.yaml", templated), "default/lobby created");
  });

  test("plans with the errors found locally, and applies nothing that it cannot read", async () => {
    await open("greeter.cue", greeter);
    const { resources, errors } = await plan("app.yaml", lobby("42"));
    assert.deepEqual(
      resources.map(({ kind, namespace }) => [kind, namespace]),
      [["Application", "default"]],
    );
    assert.match(errors.join(), /text/);
    assert.equal(await apply("app.yaml", lobby("[unclosed")), "refused");
  });

  test("runs no login plugin to show a target", async () => {
    const trace = path.join(cluster.home, "plugin-ran");
    const exec = { command: process.execPath, args: ["-e", "fs.writeFileSync(process.argv[1], '')", trace] };
    const file = path.join(cluster.home, "plugin-config");
    const contexts = [{ name: "plugin", context: { cluster: "test", user: "plugin" } }];
    writeFileSync(file, JSON.stringify({ contexts, users: [{ name: "plugin", user: { exec } }] }));

    const kubeconfig = [file, cluster.kubeconfig].join(path.delimiter);
    const [plugin] = (await server.connection.sendRequest(contextsRequest, { kubeconfig })).targets;
    await plan("app.yaml", lobby("hello"), plugin);
    assert.equal(existsSync(trace), false);
    assert.equal(await apply("app.yaml", lobby("hello"), plugin), "credentials");
    assert.equal(existsSync(trace), true);
  });

  test("keeps to its target when kubectl's current context changes", async () => {
    await cluster.kubectl(["config", "use-context", "guest"]);
    const result = await apply("app.yaml", lobby("hello"));
    await cluster.kubectl(["config", "use-context", "test"]);
    assert.equal(result, "default/lobby created");
  });

  test("streams health across a restart of the API server", async () => {
    const seen = await watch();
    await apply("app.yaml", lobby("hello"));
    await seen.shows("lobby", { health: "progressing" });
    await cluster.restartApiServer();
    await cluster.patchStatus("lobby", statusOf("lobby-v1", [{ name: "door", healthy: true }]));
    await seen.shows("lobby", { health: "healthy" });
    await seen.live("lobby");
    assert.ok(seen.log.some((changes) => changes.stale));
    assert.ok(!JSON.stringify(seen.log).includes(cluster.tokens.admin));
  });

  test("works with rights to one namespace only", async () => {
    await cluster.admitGuest("team");
    const guest = { ...target, context: "guest", namespace: "team" };
    const seen = await watch(guest);
    assert.equal(await apply("app.yaml", lobby("hello"), guest), "team/lobby created");
    assert.equal(await apply("greeter.cue", greeter, guest), "forbidden");
    await seen.live("lobby");
    assert.equal(seen.state?.namespace, "team");
  });

  test("leaves no watch open on the API server once nothing shows it", async () => {
    async function openWatches() {
      const metrics = await cluster.kubectl(["get", "--raw", "/metrics"]);
      const gauge = /^apiserver_longrunning_requests{.*resource="applications",scope="cluster".*} (\d+)$/m;
      return Number(gauge.exec(metrics)?.[1]);
    }
    await (await watch()).live();
    await eventually(async () => assert.equal(await openWatches(), 1));
    await server.connection.sendRequest(unwatchRequest, { id: 1 });
    await eventually(async () => assert.equal(await openWatches(), 0), 20_000);
  });
});
