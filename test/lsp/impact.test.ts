import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { CancellationTokenSource, LSPErrorCodes, WorkDoneProgress } from "vscode-languageserver-protocol";
import {
  definitionUsersRequest,
  type ImpactBaseline,
  impactRequest,
  isInWorkTreeRequest,
} from "../../server/src/protocol";
import { folderWith } from "../support/cli";
import { edited, repositoryWith, user, web } from "../support/impact";
import { type Server, startServer } from "../support/lsp";

suite("impact over LSP", () => {
  let server: Server;
  let textDocument: { uri: string };
  const head: ImpactBaseline = { kind: "git", revision: "HEAD" };

  suiteSetup(async () => {
    const root = repositoryWith({
      "web.cue": web,
      "a.yaml": user("a"),
      "b.yaml": user("b", "replicas: 1"),
      "c.yaml": user("c", "", { type: "other" }),
    });
    server = await startServer({ root });
    textDocument = { uri: pathToFileURL(`${root}/web.cue`).href };
    await server.open(textDocument.uri, edited(web, "*1", "*2"));
  });
  suiteTeardown(() => server.stop());

  test("counts and lists a definition's users", async () => {
    const [{ applications, locations }] = await server.connection.sendRequest(definitionUsersRequest, {
      textDocument,
    });
    assert.equal(applications, 2);
    assert.deepEqual(
      locations.map(({ uri, range }) => [uri.split("/").at(-1), range.start.line]),
      [
        ["a.yaml", 5],
        ["b.yaml", 5],
      ],
    );
  });

  test("compares the unsaved text with git, or with what is saved", async () => {
    for (const against of [head, { kind: "file", ...textDocument } as const]) {
      const result = await server.connection.sendRequest(impactRequest, { textDocument, against });
      assert.ok("definitions" in result);
      const [a, b] = result.definitions[0].applications;
      assert.deepEqual([a.name, a.verdict, b.verdict], ["a", "changes", "unchanged"]);
      assert.equal(a.diff!.after, a.diff!.before.replace("replicas: 1", "replicas: 2"));
    }
  });

  test("tells whether a file can be compared with a revision", async () => {
    const outside = pathToFileURL(`${folderWith({ "web.cue": web })}/web.cue`).href;
    const answers = [textDocument.uri, outside, "untitled:web"].map((uri) =>
      server.connection.sendRequest(isInWorkTreeRequest, { textDocument: { uri } }),
    );
    assert.deepEqual(await Promise.all(answers), [true, false, false]);
  });

  test("shows progress, and stops when it is cancelled", async () => {
    await server.open(textDocument.uri, edited(web, "*1", "*3"));
    const source = new CancellationTokenSource();
    server.connection.onProgress(WorkDoneProgress.type, "work", () => source.cancel());
    const params = { textDocument, against: head, workDoneToken: "work" };
    await assert.rejects(server.connection.sendRequest(impactRequest, params, source.token), {
      code: LSPErrorCodes.RequestCancelled,
    });
  });
});
