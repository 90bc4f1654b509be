import assert from "node:assert/strict";
import type { CompletionList } from "vscode-languageserver-protocol";
import { application, definition } from "../support/language";
import { startServer } from "../support/lsp";

suite("Completion in an Application over LSP", () => {
  test("a client without snippets gets plain text, and no command", async () => {
    const server = await startServer();
    try {
      const uri = "file:///project/app.yaml";
      await server.open("file:///project/web.cue", definition("parameter: image: string"));
      await server.open(uri, application("components:\n- type: "));
      const { items } = await server.connection.sendRequest<CompletionList>("textDocument/completion", {
        textDocument: { uri },
        position: { line: 6, character: 10 },
        context: { triggerKind: 2, triggerCharacter: " " },
      });
      const [{ textEdit, insertTextFormat, command }] = items;
      assert.equal(textEdit?.newText, "web\n    properties:\n      image: ");
      assert.deepEqual([insertTextFormat, command], [undefined, undefined]);
    } finally {
      await server.stop();
    }
  });
});
