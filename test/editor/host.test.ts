import assert from "node:assert/strict";
import { runInHost } from "./run-in-host";

suite("extension host", function () {
  this.timeout(600_000);

  test("passes the suites in host/", async () => {
    // Activation goes first, while nothing has started the server.
    const results = await runInHost([
      "activation",
      "language",
      "previews",
      "placements",
      "authoring",
      "colouring",
    ]);
    console.log();
    for (const { title, failure } of results) console.log(`  ${failure ? "✗" : "✓"} ${title}`);
    assert.notEqual(results.length, 0);
    const failures = results
      .filter(({ failure }) => failure)
      .map(({ title, failure }) => `${title}\n${failure}`);
    assert.ok(failures.length === 0, failures.join("\n\n"));
  });

  test("a killed host fails the run", () =>
    assert.rejects(runInHost(["killed"]), /ended before its tests did|Test run failed/));
});
