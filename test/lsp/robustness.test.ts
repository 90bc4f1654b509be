import assert from "node:assert/strict";
import fc from "fast-check";
import { TextDocument } from "vscode-languageserver-textdocument";
import { LSPErrorCodes, ResponseError } from "vscode-languageserver-protocol";
import { corpusPath, corpusSuite } from "../support/corpus";
import { damagedFiles } from "../support/damage";
import { startServer } from "../support/lsp";

const numRuns = Number(process.env.VELA_RUNS ?? 36);

/** The requests behind each capability. */
const methods: Record<string, string[]> = {
  codeActionProvider: ["textDocument/codeAction"],
  codeLensProvider: ["textDocument/codeLens"],
  completionProvider: ["textDocument/completion"],
  definitionProvider: ["textDocument/definition"],
  documentFormattingProvider: ["textDocument/formatting"],
  documentHighlightProvider: ["textDocument/documentHighlight"],
  documentRangeFormattingProvider: ["textDocument/rangeFormatting"],
  documentSymbolProvider: ["textDocument/documentSymbol"],
  foldingRangeProvider: ["textDocument/foldingRange"],
  hoverProvider: ["textDocument/hover"],
  inlayHintProvider: ["textDocument/inlayHint"],
  referencesProvider: ["textDocument/references"],
  renameProvider: ["textDocument/prepareRename", "textDocument/rename"],
  selectionRangeProvider: ["textDocument/selectionRange"],
  semanticTokensProvider: ["textDocument/semanticTokens/full"],
  signatureHelpProvider: ["textDocument/signatureHelp"],
  workspaceSymbolProvider: ["workspace/symbol"],
};

function isRefusal(method: string, error: unknown) {
  return (
    /rename$/i.test(method) && error instanceof ResponseError && error.code === LSPErrorCodes.RequestFailed
  );
}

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
        const document = TextDocument.create(uri, "", 0, text);
        const positions = offsets.map((offset) => document.positionAt(offset));
        // Each request takes what it needs from these.
        const params = {
          textDocument: { uri },
          position: positions[0],
          positions,
          range: { start: document.positionAt(0), end: document.positionAt(text.length) },
          context: { diagnostics, includeDeclaration: true, triggerKind: 1 },
          options: { tabSize: 4, insertSpaces: false },
          newName: "fresh",
          query: "a",
        };
        for (const method of [...announced.flatMap((name) => methods[name]), "kubevela/preview"]) {
          await server.connection.sendRequest(method, params).catch((error) => {
            if (!isRefusal(method, error)) assert.fail(`${method}: ${error}`);
          });
        }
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
