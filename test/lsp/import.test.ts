import assert from "node:assert/strict";
import type { CodeAction } from "vscode-languageserver-protocol";
import { TextDocument } from "vscode-languageserver-textdocument";
import { importRequest, type ImportResult } from "../../server/src/protocol";
import { type Server, startServer } from "../support/lsp";

suite("importing and making parameters over LSP", () => {
  const uri = "file:///project/a.cue";
  let server: Server;
  suiteSetup(async () => {
    const capabilities = {
      textDocument: { codeAction: { disabledSupport: true } },
      experimental: { commands: ["kubevela.rename"] },
    };
    server = await startServer({ capabilities });
  });
  suiteTeardown(() => server.stop());

  async function actionsOn(rest: string, only?: string[]) {
    const text = `a: type: "component"\ntemplate: {\n\toutput: size: 3\n${rest}}\n`;
    await server.open(uri, text);
    const cursor = { line: 2, character: "\toutput: size: ".length };
    const actions = await server.connection.sendRequest<CodeAction[]>("textDocument/codeAction", {
      textDocument: { uri },
      range: { start: cursor, end: cursor },
      context: { diagnostics: [], only },
    });
    return { text, actions };
  }

  test("a remark has its line, and an error leaves no definition", async () => {
    const send = (text: string) =>
      server.connection.sendRequest<ImportResult>(importRequest.method, { text });
    const { definition, remarks } = await send(
      "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\ndata: {b: Yw==}",
    );
    assert.deepEqual([definition?.name, remarks.map(({ line }) => line)], ["a", [3]]);
    const broken = await send("a: [");
    assert.deepEqual([broken.definition, broken.remarks[0].severity], [undefined, "error"]);
  });

  test("the refactoring is followed by a rename of the new name", async () => {
    const { text, actions } = await actionsOn("", ["refactor"]);
    const [{ edit, command }] = actions;
    const lines = TextDocument.applyEdits(
      TextDocument.create(uri, "cue", 0, text),
      edit!.changes![uri],
    ).split("\n");
    const { line, character } = command!.arguments![1];
    assert.deepEqual([command!.command, lines[line].slice(character)], ["kubevela.rename", "size: *3 | int"]);
  });

  test("it is no quick fix, and is disabled where it would change the result", async () => {
    assert.deepEqual((await actionsOn("", ["quickfix"])).actions, []);
    const [{ edit, disabled }] = (await actionsOn("\toutput: all: parameter\n")).actions;
    assert.equal(edit, undefined);
    assert.match(disabled!.reason, /as a whole/);
  });
});
