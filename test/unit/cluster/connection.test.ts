import assert from "node:assert/strict";
import { resourcePath } from "../../../server/src/cluster/resources";
import { fakeServer } from "./fake-server";

suite("cluster connection", () => {
  const server = fakeServer();

  async function exchange(code: number, body: object | string, headers = {}) {
    const [response] = await Promise.all([
      server.connect().send({ path: "/api" }),
      server.next().then((request) => request.answer(code, body, headers)),
    ]);
    return response;
  }

  test("gives up on a server that never answers", () =>
    assert.rejects(server.connect(200).send({ path: "/api" }), /in time|has not finished/));

  test("explains a page that a proxy sent instead", async () => {
    await assert.rejects(exchange(200, "<html>"), /does not answer like a Kubernetes API server/);
    await assert.rejects(exchange(502, "<html>"), {
      message: "dev is not available now: HTTP status 502. Check that it is running.",
    });
  });

  test("quotes a webhook's refusal", () =>
    assert.rejects(exchange(400, { message: "admission webhook denied the request: no such trait" }), {
      kind: "refused",
      message: "dev refused: admission webhook denied the request: no such trait",
    }));

  test("says how long a busy server wants to be left alone", () =>
    assert.rejects(exchange(429, {}, { "Retry-After": "7" }), { kind: "busy", retryAfterMs: 7000 }));

  test("collects warnings", async () => {
    const { warnings } = await exchange(200, {}, { Warning: ['299 - "old, \\"very\\""', '299 - "odd"'] });
    assert.deepEqual(warnings, ['old, "very"', "odd"]);
  });

  test("joins an event that arrives in pieces, even within a character", async () => {
    const opening = server.connect().stream({ path: "/api" }, 60_000);
    const { response } = await server.next();
    const bytes = Buffer.from('{"a":"é"}\n');
    response.write(bytes.subarray(0, 7));
    const first = (await opening)[Symbol.asyncIterator]().next();
    setImmediate(() => response.end(bytes.subarray(7)));
    assert.deepEqual((await first).value, { a: "é" });
  });

  suite("paths", () => {
    async function pathOf(name: string, namespace = "team") {
      const resources = [{ kind: "ConfigMap", name: "configmaps", namespaced: true }];
      const [path] = await Promise.all([
        resourcePath(server.connect(), { apiVersion: "v1", kind: "ConfigMap", name, namespace }),
        server.next().then((request) => request.answer(200, { resources })),
      ]);
      return path;
    }

    test("keep a name as text", async () =>
      assert.equal(await pathOf("a?b#c", "d e"), "/api/v1/namespaces/d%20e/configmaps/a%3Fb%23c"));

    test("cannot be left through a name or a namespace", async () => {
      await assert.rejects(pathOf("a", ".."), { message: '".." is not a valid namespace.' });
      for (const name of ["", "..", "a/status", "%2e"]) {
        const resource = { apiVersion: "v1", kind: "ConfigMap", name, namespace: "team" };
        await assert.rejects(resourcePath(server.connect(), resource), /name is missing|not a valid name/);
      }
    });
  });
});
