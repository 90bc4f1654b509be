import assert from "node:assert/strict";
import { SingleClicks } from "../../../client/src/actions/single-clicks";
import { connectionPool } from "../../../server/src/cluster/connection-pool";
import { FetchedSource } from "../../../server/src/cluster/live/sources";
import { eventually } from "../../support/cluster";
import { fakeServer } from "./fake-server";

suite("a double click", () => {
  test("writes once, however fast or slow the write is", async () => {
    let [time, writes] = [0, 0];
    const clicks = new SingleClicks(() => time);
    const click = () => clicks.run("resume", async () => void writes++);
    const first = click();
    time = 1000;
    await Promise.all([first, click()]);
    assert.equal(writes, 1);
    await click();
    time = 1200;
    await click();
    assert.equal(writes, 2);
  });
});

suite("the pool of connections", () => {
  test("keeps a few targets' connections, and drops the oldest", () => {
    const pool = connectionPool({});
    const connect = (context: string, more = {}) =>
      pool({ context, server: "https://127.0.0.1", namespace: "team", ...more });
    const [dev, prod] = [connect("dev"), connect("prod")];
    assert.equal(connect("dev", { kubeconfig: undefined }), dev);
    assert.equal(connect("prod"), prod);
    assert.notEqual(connect("dev", { kubeconfig: "other" }), dev);
    for (const context of "abcdefgh") connect(context);
    assert.notEqual(connect("dev"), dev);
  });
});

suite("an object that is read once", function () {
  this.timeout(30_000);
  const server = fakeServer();

  test("is asked for again after it was forbidden", async () => {
    const discovery = { collectionPath: async () => "/api/v1/namespaces/team/configmaps" };
    const name = { cluster: "local", apiVersion: "v1", kind: "ConfigMap", namespace: "team", name: "note" };
    const surroundings = { connection: server.connect(), discovery } as never;
    const source = new FetchedSource(
      surroundings,
      name,
      (work) => work(),
      () => {},
    );
    try {
      (await server.next()).answer(403, { kind: "Status", reason: "Forbidden" });
      await eventually(() => assert.equal(source.read().failure?.kind, "forbidden"));
      (await server.next()).answer(200, { metadata: { name: "note" } });
      await eventually(() => assert.equal(source.read().objects.length, 1));
    } finally {
      source.dispose();
    }
  });
});
