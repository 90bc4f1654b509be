import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { TextDocument } from "vscode-languageserver-textdocument";
import type { CodeAction } from "vscode-languageserver-protocol";
import { type Server, startServer } from "../support/lsp";

const uri = "file:///project/a.yaml";
const source = `apiVersion: core.oam.dev/v1beta1
kind: ComponentDefinition
metadata: {name: a}
spec:
  schematic:
    cue:
      template: |
        output: {kind: "A", image: parameter.imgae, at: context.cluster}
        parameter: image: string
`;

suite("rules over LSP", () => {
  let server: Server;
  setup(async () => {
    server = await startServer();
    await server.open(uri, source);
  });
  teardown(() => server.stop());

  async function actions() {
    const [diagnostic] = await server.diagnostics(uri);
    const params = { textDocument: { uri }, range: diagnostic.range, context: { diagnostics: [diagnostic] } };
    return server.connection.sendRequest<CodeAction[]>("textDocument/codeAction", params);
  }

  test("a diagnostic links to its page", async () => {
    const [{ codeDescription }] = await server.diagnostics(uri);
    assert.match(codeDescription!.href, /unknown-parameter\.md$/);
    assert.ok(existsSync(fileURLToPath(codeDescription!.href)));
  });

  for (const [index, title] of ["Change to image", "Turn off unknown-parameter on this line"].entries()) {
    test(`"${title}" ends the diagnostic`, async () => {
      const action = (await actions())[index];
      assert.equal(action.title, title);
      await server.open(
        uri,
        TextDocument.applyEdits(TextDocument.create(uri, "yaml", 1, source), action.edit!.changes![uri]),
      );
      assert.deepEqual(await server.diagnostics(uri), []);
    });
  }

  test("the settings choose the version and the severities", async () => {
    const settings = { kubevela: { version: "1.5", rules: { "unknown-parameter": "off" } } };
    await server.connection.sendNotification("workspace/didChangeConfiguration", { settings });
    const found = await server.diagnostics(uri, (all) =>
      all.every(({ code }) => code !== "unknown-parameter"),
    );
    assert.deepEqual(
      found.map(({ code }) => code),
      ["evaluation-error", "unknown-context-field"],
    );
  });
});
