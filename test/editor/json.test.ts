import assert from "node:assert/strict";
import { runInHost } from "./run-in-host";

suite("JSON in the extension host", function () {
  this.timeout(240_000);

  // It has a host of its own, in which nothing has started the server.
  test("passes host/json.ts", async () => {
    const results = await runInHost(["json"]);
    assert.notEqual(results.length, 0);
    assert.deepEqual(
      results.filter(({ failure }) => failure),
      [],
    );
  });
});
