import assert from "node:assert/strict";
import {
  documentChangedNotification,
  followDocumentRequest,
  followLiveStatusRequest,
  liveUsesRequest,
  previewRequest,
  readDocumentRequest,
  unfollowRequest,
} from "../../server/src/protocol";
import { clusterSuite, eventually, type TestCluster } from "../support/cluster";
import { Gateway } from "../support/gateway";
import { type Server, startServer } from "../support/lsp";
import { useCluster } from "./fixtures";
import { apps, core, deploy, vela } from "./live-fixtures";

const definition = (name: string, type: string, message: string) => `
${name}: {
  type: "${type}"
  attributes: status: customStatus: #"""
    message: "${message}"
    """#
}
template: {
  ${type === "trait" ? "outputs: note" : "output"}: {apiVersion: "v1", kind: "ConfigMap"}
  parameter: {}
}`;

clusterSuite("live objects over LSP", function () {
  this.timeout(120_000);
  let cluster: TestCluster;
  let gateway: Gateway;
  let server: Server;
  useCluster((started) => (cluster = started));
  setup(async () => {
    gateway = await Gateway.start(cluster, { east: cluster });
    server = await startServer({ env: gateway.env });
  });
  teardown(async () => {
    await server.stop();
    await gateway.stop();
  });

  const target = () => ({ context: "test", namespace: "default", server: gateway.server });
  const textDocument = { uri: "file:///project/definition.cue" };
  const preview = async () =>
    (await server.connection.sendRequest(previewRequest, { textDocument, view: "status" })).text;
  const shows = (pattern: RegExp) => eventually(async () => assert.match(await preview(), pattern));

  async function followOnlyUse() {
    const { value: uses } = await server.connection.sendRequest(liveUsesRequest, {
      target: target(),
      textDocument,
    });
    assert.equal(uses?.length, 1);
    const followed = await server.connection.sendRequest(followLiveStatusRequest, {
      id: 1,
      target: target(),
      use: uses[0]!,
    });
    assert.deepEqual(followed.value, textDocument);
  }

  test("a status preview follows the edits and the object, until it lets go", async () => {
    await deploy(cluster, "shop", ["east"]);
    const scale = (replicas: number) =>
      cluster.api("PATCH", `${apps}/deployments/shop/status`, { status: { replicas } });
    const edit = (message: string) =>
      server.open(textDocument.uri, definition("webservice", "component", message));
    await scale(7);
    await edit("\\(context.output.status.replicas) up");
    const alone = await preview();
    await followOnlyUse();
    await shows(
      /LIVE, from the component web on east,\n# in the Application default\/shop,\n# in the context test\.\nlive:\n.*\n {2}message: 7 up\n/,
    );
    assert.ok((await preview()).endsWith(alone));
    await scale(8);
    await shows(/message: 8 up/);
    await edit("\\(parameter.image)");
    await shows(/message: shop:1/);
    await edit("\\(context.output.status.absent)");
    await shows(/live:[^#]*context.output.status.absent does not exist/);
    gateway.fail(502, "east");
    await shows(/OUT OF DATE/);

    await server.connection.sendRequest(unfollowRequest, { id: 1 });
    assert.doesNotMatch(await preview(), /LIVE/);
    await eventually(() => assert.deepEqual(gateway.watches, []));
  });

  test("a trait gets its own objects", async () => {
    await deploy(cluster, "noted");
    const labels = {
      "app.oam.dev/name": "noted",
      "app.oam.dev/component": "web",
      "app.oam.dev/resourceType": "TRAIT",
      "trait.oam.dev/type": "memo",
      "trait.oam.dev/resource": "note",
    };
    await cluster.api("POST", `${core}/configmaps`, {
      metadata: { name: "note", labels },
      data: { text: "hello" },
    });
    const components = [{ name: "web", type: "webservice", traits: [{ type: "memo" }] }];
    const { status } = await cluster.api("PATCH", `${vela}/applications/noted`, { spec: { components } });
    const note = { apiVersion: "v1", kind: "ConfigMap", namespace: "default", name: "note" };
    await cluster.patchStatus("noted", { appliedResources: [...status.appliedResources, note] });
    await server.open(textDocument.uri, definition("memo", "trait", "\\(context.outputs.note.data.text)"));
    await followOnlyUse();
    await shows(/the trait memo of the component web[^]*message: hello/);

    gateway.fail(503);
    await shows(/OUT OF DATE: Cannot follow[^]*message: hello/);
    gateway.mend();
    await shows(/context test\.\nlive:/);
    // Only a tracker knows whose an object was.
    await cluster.api("POST", "/apis/core.oam.dev/v1beta1/resourcetrackers", {
      apiVersion: "core.oam.dev/v1beta1",
      kind: "ResourceTracker",
      metadata: {
        name: "noted",
        labels: { "app.oam.dev/name": "noted", "app.oam.dev/namespace": "default" },
      },
      spec: {
        type: "root",
        applicationGeneration: 0,
        managedResources: [{ ...note, component: "web", trait: "memo" }],
      },
    });
    await cluster.api("DELETE", `${core}/configmaps/note`);
    await shows(/The ConfigMap note does not exist/);
  });

  test("a Secret on another cluster is hidden until asked for, and followed", async () => {
    await cluster.kubectl(["apply", "-f", "-"], {
      apiVersion: "v1",
      kind: "Secret",
      metadata: { name: "keys" },
      stringData: { door: "sesame" },
    });
    const object = { cluster: "east", apiVersion: "v1", kind: "Secret", namespace: "default", name: "keys" };
    const params = { target: target(), document: { type: "object", object } } as const;
    const read = async (reveal?: boolean) =>
      (await server.connection.sendRequest(readDocumentRequest, { ...params, reveal })).value!.text;
    assert.doesNotMatch(await read(), /sesame|c2VzYW1l/);
    assert.match(await read(true), /door: c2VzYW1l\n.*^# door: sesame$/ms);

    let changes = 0;
    server.connection.onNotification(documentChangedNotification, () => void changes++);
    await server.connection.sendRequest(followDocumentRequest, { ...params, id: 1 });
    await eventually(() => assert.equal(changes, 1));
    await cluster.api("DELETE", `${core}/secrets/keys`);
    await eventually(() => assert.equal(changes, 2));
    assert.match(await read(), /does not exist/);
  });
});
