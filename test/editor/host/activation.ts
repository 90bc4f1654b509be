import assert from "node:assert/strict";
import { discardEverything, eventually, extension, open, replace } from "./editing";

suite("activation", () => {
  suiteTeardown(discardEverything);

  test("unrelated YAML starts no server, until it mentions oam.dev", async () => {
    const document = await open("unrelated.yaml");
    await eventually(() => assert.ok(extension.isActive));
    const { client } = extension.exports;
    // Longer than any pause after which a feature asks the server.
    await new Promise((resolve) => setTimeout(resolve, 1000));
    assert.ok(client.needsStart());

    await replace(document, "bread", "core.oam.dev");
    await eventually(() => assert.ok(client.isRunning()));
  });

  test("a .cue file is CUE", async () => {
    assert.equal((await open("greeter.cue")).languageId, "cue");
  });
});
