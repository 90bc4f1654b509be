import assert from "node:assert/strict";
import { PassThrough } from "node:stream";
import {
  type CompletionList,
  createConnection,
  createMessageConnection,
  type Hover,
  type SignatureHelp,
  TextDocuments,
} from "vscode-languageserver/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import { languageHandlers } from "../../../server/src/lsp/language";
import { Workspace } from "../../../server/src/workspace/workspace";
import { definition, properties } from "../../support/language";

const web = definition("parameter: {cpu?: string, image: string}");

/** Sends one request about an open file, to a server whose first scan takes until `scanned`. */
async function request<T>(
  method: string,
  language: "cue" | "yaml",
  marked: string,
  scanned: Promise<unknown>,
) {
  const workspace = new Workspace({
    list: () => scanned.then(() => ["file:///work/web.cue"]),
    read: async () => web,
    covers: () => true,
    canonical: (uri) => uri,
  });
  void workspace.setRoots({ folders: ["file:///work"], definitionPaths: [] });

  const [up, down] = [new PassThrough(), new PassThrough()];
  const server = createConnection(up, down);
  const documents = new TextDocuments(TextDocument);
  documents.onDidOpen(({ document }) => workspace.open(document.uri, document.getText(), language));
  documents.listen(server);
  languageHandlers({ connection: server, documents, workspace, client: {} } as never);
  server.listen();
  const client = createMessageConnection(down, up);
  client.listen();

  const textDocument = {
    uri: `file:///work/open.${language}`,
    languageId: language,
    version: 1,
    text: marked.replace("$0", ""),
  };
  const position = TextDocument.create("", language, 1, marked).positionAt(marked.indexOf("$0"));
  try {
    await client.sendNotification("textDocument/didOpen", { textDocument });
    return await client.sendRequest<T>(method, { textDocument, position });
  } finally {
    client.dispose();
    server.dispose();
  }
}

suite("hover and completion over LSP", () => {
  test("an Application waits for the definitions, and its items sort as ranked", async () => {
    const slowScan = new Promise((resolve) => setTimeout(resolve, 50));
    const { items } = await request<CompletionList>(
      "textDocument/completion",
      "yaml",
      properties("i$0"),
      slowScan,
    );
    const range = { start: { line: 9, character: 8 }, end: { line: 9, character: 9 } };
    assert.deepEqual(
      items.sort((a, b) => a.sortText.localeCompare(b.sortText)).map((item) => item.textEdit),
      [
        { range, newText: "image: " },
        { range, newText: "cpu: " },
      ],
    );
  });

  test("an item brings its import", async () => {
    const marked = definition("a: strings.$0");
    const { items } = await request<CompletionList>(
      "textDocument/completion",
      "cue",
      marked,
      Promise.resolve(),
    );
    const start = { line: 0, character: 0 };
    assert.deepEqual(items.find(({ label }) => label === "Join").additionalTextEdits, [
      { range: { start, end: start }, newText: 'import "strings"\n\n' },
    ]);
  });

  test("a list is asked for again while its word may become a type", async () => {
    const listAt = (line: string) =>
      request<CompletionList>("textDocument/completion", "cue", definition(line), Promise.resolve());
    assert.equal((await listAt("a: i$0")).isIncomplete, true);
    assert.deepEqual(await listAt("a: int$0"), { isIncomplete: true, items: [] });
    assert.equal((await listAt("a: p$0")).isIncomplete, false);
    assert.equal((await listAt("a: context.n$0")).isIncomplete, false);
  });

  test("a signature names its active parameter", async () => {
    const marked = definition("a: div(1, $0)");
    const help = await request<SignatureHelp>("textDocument/signatureHelp", "cue", marked, Promise.resolve());
    assert.deepEqual(help.signatures[help.activeSignature].parameters[help.activeParameter], {
      label: "y: int",
    });
  });

  test("a definition is answered while the scan still runs", async () => {
    const marked = definition("parameter: a?: int\nb: parameter.$0a");
    assert.deepEqual(await request<Hover>("textDocument/hover", "cue", marked, new Promise(() => {})), {
      range: { start: { line: 6, character: 14 }, end: { line: 6, character: 15 } },
      contents: { kind: "markdown", value: "`a: int` · optional" },
    });
  });
});
