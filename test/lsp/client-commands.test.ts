import assert from "node:assert/strict";
import type { CodeAction, CompletionItem, CompletionList } from "vscode-languageserver-protocol";
import { application, definition } from "../support/language";
import { type Server, startServer } from "../support/lsp";

suite("what a capable client gets over LSP", () => {
  const uri = "file:///project/app.yaml";
  let server: Server;
  suiteSetup(async () => {
    server = await startServer({
      capabilities: {
        textDocument: {
          completion: { completionItem: { resolveSupport: { properties: ["documentation"] } } },
        },
        experimental: { commands: ["kubevela.select", "kubevela.downloadBuiltIns"] },
      },
    });
    const template = 'output: {apiVersion: "v1", kind: "ConfigMap", data: a: parameter.image}';
    await server.open("file:///project/web.cue", definition(`${template}\nparameter: image: string`));
  });
  suiteTeardown(() => server.stop());

  async function itemsAfter(spec: string) {
    const lines = application(spec).split("\n").slice(0, -1);
    await server.open(uri, application(spec));
    const { items } = await server.connection.sendRequest<CompletionList>("textDocument/completion", {
      textDocument: { uri },
      position: { line: lines.length - 1, character: lines.at(-1)!.length },
    });
    return items.sort((a, b) => (a.sortText! < b.sortText! ? -1 : 1));
  }

  test("a type is documented when it is resolved", async () => {
    const [web] = await itemsAfter("components:\n- type: ");
    assert.equal(web.documentation, undefined);
    const resolved = await server.connection.sendRequest<CompletionItem>("completionItem/resolve", web);
    assert.match(JSON.stringify(resolved.documentation), /Required properties/);
  });

  test("the download follows the types at hand, until something is typed", async () => {
    const downloadIn = (items: CompletionItem[]) =>
      items.findIndex(({ command }) => command?.command === "kubevela.downloadBuiltIns");
    assert.equal(downloadIn(await itemsAfter("components:\n- type: ")), 1);
    assert.equal(downloadIn(await itemsAfter("components:\n- type: d")), -1);
  });

  test("a step and a policy start with their name", async () => {
    for (const spec of ["policies:\n- ", "workflow:\n  steps:\n  - "])
      assert.deepEqual(
        (await itemsAfter(spec)).slice(0, 2).map(({ label }) => label),
        ["name", "type"],
      );
  });

  test("adding a property puts the cursor between its quotes", async () => {
    await server.open(uri, application("components:\n- name: a\n  type: web"));
    const diagnostics = await server.diagnostics(uri);
    const [{ title, command }] = await server.connection.sendRequest<CodeAction[]>(
      "textDocument/codeAction",
      {
        textDocument: { uri },
        range: diagnostics[0].range,
        context: { diagnostics },
      },
    );
    const cursor = { line: 9, character: '      image: "'.length };
    assert.deepEqual([title, command?.arguments], ["Add image", [uri, { start: cursor, end: cursor }]]);
  });
});
