import assert from "node:assert/strict";
import { CancellationTokenSource, LSPErrorCodes, WorkDoneProgress } from "vscode-languageserver-protocol";
import { explorablesRequest, exploreRequest } from "../../server/src/protocol";
import { edited, web } from "../support/impact";
import { type Server, startServer } from "../support/lsp";

suite("explore over LSP", () => {
  let server: Server;
  const textDocument = { uri: "untitled:web.cue" };
  const faulty = edited(web, `| "Never"`, `| "Sometimes"`);
  const isRefused = (all) => all.some(({ code }) => code === "refused-object");

  suiteSetup(async () => (server = await startServer()));
  suiteTeardown(() => server.stop());
  // Each gets a text of its own, since a search whose results are all cached is over at once.
  let count = 0;
  setup(() => server.open(textDocument.uri, edited(faulty, "front", `front-${count++}`)));

  test("publishes what it finds until the text changes", async () => {
    const [{ result }] = await server.connection.sendRequest(exploreRequest, { textDocument });
    assert.match(result!.failures[0].case.yaml, /pull: Sometimes/);
    await server.diagnostics(textDocument.uri, isRefused);

    await server.open(textDocument.uri, `${faulty}\n`);
    await server.diagnostics(textDocument.uri, (all) => !isRefused(all));
    const [now] = await server.connection.sendRequest(explorablesRequest, { textDocument });
    assert.deepEqual([now.definition, now.result], ["web", undefined]);
  });

  /** Explores, and does `act` at the first sign of progress. */
  function interrupted(workDoneToken: string, act: (source: CancellationTokenSource) => unknown) {
    const source = new CancellationTokenSource();
    const listener = server.connection.onProgress(WorkDoneProgress.type, workDoneToken, () => {
      listener.dispose();
      act(source);
    });
    return server.connection.sendRequest(exploreRequest, { textDocument, workDoneToken }, source.token);
  }

  test("stops when it is cancelled", () =>
    assert.rejects(
      interrupted("cancelled", (source) => source.cancel()),
      { code: LSPErrorCodes.RequestCancelled },
    ));

  test("stops at an edit", () =>
    assert.rejects(
      interrupted("edited", () => server.open(textDocument.uri, web)),
      { code: LSPErrorCodes.ContentModified },
    ));
});
