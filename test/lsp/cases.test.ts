import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import type { WorkspaceEdit } from "vscode-languageserver-protocol";
import { folderWith } from "../support/cli";
import { type Server, startServer } from "../support/lsp";

suite("case files over LSP", () => {
  const note =
    'note: type: "component"\ntemplate: {\nparameter: text: string\noutput: {apiVersion: "a.b/v1", kind: "Note", spec: a: parameter.text}\n}\n';
  const cases = "version: 1\ndefinition: note\ncases: [{name: a, properties: {text: hi}}]\n";
  let server: Server;
  teardown(() => server.stop());

  async function start() {
    const root = folderWith({ "note.cue": note });
    server = await startServer({ root });
    const at = (name: string) => pathToFileURL(path.join(root, name)).href;
    await server.open(at("note.cue"), note);
    await server.diagnostics(at("note.cue"));
    return { root, at };
  }

  test("its diagnostics follow an unsaved edit of the definition", async () => {
    const { at } = await start();
    await server.open(at("a.cases.yaml"), cases);
    assert.deepEqual(await server.diagnostics(at("a.cases.yaml")), []);
    await server.connection.sendNotification("textDocument/didChange", {
      textDocument: { uri: at("note.cue"), version: 2 },
      contentChanges: [{ text: note.replace("string", "int") }],
    });
    const [{ code }] = await server.diagnostics(at("a.cases.yaml"), (all) => all.length > 0);
    assert.equal(code, "invalid-property");
  });

  test("a rename reaches one that appeared on disk, and is not open", async () => {
    const { root, at } = await start();
    writeFileSync(path.join(root, "a.cases.yaml"), cases);
    await server.connection.sendNotification("workspace/didChangeWatchedFiles", {
      changes: [{ uri: at("a.cases.yaml"), type: 1 }],
    });
    const edit = await server.connection.sendRequest<WorkspaceEdit>("textDocument/rename", {
      textDocument: { uri: at("note.cue") },
      position: { line: 2, character: 12 },
      newName: "body",
    });
    assert.deepEqual(edit.changes?.[at("a.cases.yaml")], [
      { range: { start: { line: 2, character: 31 }, end: { line: 2, character: 35 } }, newText: "body" },
    ]);
  });
});
