import assert from "node:assert/strict";
import fc from "fast-check";
import { corpusPath, corpusSuite } from "../support/corpus";
import { damagedFiles } from "../support/damage";
import { startServer } from "../support/lsp";
import { ask, methods } from "../support/requests";

const numRuns = Number(process.env.VELA_RUNS ?? 36);

corpusSuite("The server, on prefixes and mutations of corpus files", function () {
  this.timeout(900_000);

  test("answers every request that it announces", async () => {
    const server = await startServer({
      settings: { definitions: { paths: [corpusPath("definitions/1.11")] } },
    });
    const announced = Object.keys(server.capabilities).filter((name) => name.endsWith("Provider"));
    const answers = fc.asyncProperty(
      damagedFiles("definitions", "awkward", "mistakes"),
      async ({ uri, text, offsets }) => {
        await server.open(uri, text);
        const diagnostics = await server.diagnostics(uri);
        const context = { diagnostics, includeDeclaration: true, triggerKind: 1 };
        for (const method of [...announced.flatMap((name) => methods[name]), "kubevela/preview"])
          await ask(server, method, { uri, text, offsets }, { context });
      },
    );
    try {
      assert.deepEqual(
        announced.filter((name) => !methods[name]),
        [],
        "These capabilities are not tried.",
      );
      await fc.assert(answers, { seed: 1, numRuns, endOnFailure: true });
    } finally {
      await server.stop();
    }
  });
});
