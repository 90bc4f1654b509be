import assert from "node:assert/strict";
import { workflowGraphRequest } from "../../server/src/protocol";
import { startServer } from "../support/lsp";
import { application } from "../support/sources";

suite("kubevela/workflowGraph", () => {
  test("answers for the newest text, and with the last good graph for a broken one", async () => {
    const server = await startServer();
    const uri = "file:///nowhere/app.yaml";
    async function after(components: string) {
      await server.open(uri, application(`\n  components: ${components}`));
      const { graphs, stale } = await server.connection.sendRequest(workflowGraphRequest, {
        textDocument: { uri },
      });
      return [graphs[0].nodes.map(({ title }) => title), stale];
    }
    try {
      assert.deepEqual(await after("[{name: a, type: x}]"), [["a"], false]);
      assert.deepEqual(await after("[{name: ab, type: x}]"), [["ab"], false]);
      assert.deepEqual(await after("[{name: abc, type: x"), [["ab"], true]);
    } finally {
      await server.stop();
    }
  });
});
