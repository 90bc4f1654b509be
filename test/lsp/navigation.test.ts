import assert from "node:assert/strict";
import type { SemanticTokens } from "vscode-languageserver-protocol";
import { type Server, startServer } from "../support/lsp";

const uri = "file:///project/web.cue";
const text = `web: type: "component"
template: {
	parameter: image: string
	output: image: parameter.image
}
`;

function range(line: number, start: number, end: number) {
  return { start: { line, character: start }, end: { line, character: end } };
}

suite("Navigation over LSP", () => {
  const declaration = range(2, 12, 17);
  const use = range(3, 26, 31);
  let server: Server;
  suiteSetup(async () => {
    server = await startServer();
    await server.open(uri, text);
  });
  suiteTeardown(() => server.stop());

  function ask<Answer>(method: string, more: object = {}) {
    const params = { textDocument: { uri }, position: use.start, ...more };
    return server.connection.sendRequest<Answer>(`textDocument/${method}`, params);
  }

  test("finds a definition, references and highlights", async () => {
    assert.deepEqual(await ask("definition"), [{ uri, range: declaration }]);
    assert.deepEqual(await ask("references", { context: { includeDeclaration: false } }), [
      { uri, range: use },
    ]);
    assert.deepEqual(await ask("documentHighlight"), [
      { range: declaration, kind: 3 },
      { range: use, kind: 2 },
    ]);
  });

  test("renames, or says why not", async () => {
    assert.deepEqual(await ask("prepareRename"), { range: use, placeholder: "image" });
    assert.deepEqual(await ask("rename", { newName: "picture" }), {
      changes: { [uri]: [declaration, use].map((range) => ({ range, newText: "picture" })) },
    });
    await assert.rejects(ask("prepareRename", { position: { line: 3, character: 10 } }), /rendered object/);
  });

  test("says what a rename has left", async () => {
    const trait = { uri: "file:///project/door.cue" };
    await server.open(
      trait.uri,
      'door: type: "trait"\ntemplate: {\noutputs: svc: {}\npatchOutputs: svc: {}\n}',
    );
    const shown = new Promise<{ message: string }>((resolve) =>
      server.connection.onNotification("window/showMessage", resolve),
    );
    await ask("rename", { textDocument: trait, position: { line: 2, character: 10 }, newName: "gate" });
    assert.match((await shown).message, /not changed: door.cue:4\.$/);
  });

  test("gives the structure", async () => {
    const symbols = await ask<{ name: string }[]>("documentSymbol");
    assert.deepEqual(
      symbols.map(({ name }) => name),
      ["web", "template"],
    );
    assert.deepEqual(await ask("foldingRange"), [{ startLine: 1, endLine: 3 }]);
    const [selection] = await ask<{ parent: { range: object } }[]>("selectionRange", {
      positions: [use.end],
    });
    assert.deepEqual(selection.parent.range, range(3, 16, 31));
    const { data } = await ask<SemanticTokens>("semanticTokens/full");
    assert.deepEqual(data.slice(0, 10), [2, 1, 9, 2, 1, 0, 11, 5, 2, 1]);
    assert.deepEqual(await server.connection.sendRequest("workspace/symbol", { query: "img" }), [
      { name: "image", kind: 8, containerName: "web", location: { uri, range: declaration } },
    ]);
  });
});
