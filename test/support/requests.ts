import { LSPErrorCodes, ResponseError } from "vscode-languageserver-protocol";
import { TextDocument } from "vscode-languageserver-textdocument";
import type { Server } from "./lsp";

/** The requests behind each capability. */
export const methods: Record<string, string[]> = {
  codeActionProvider: ["textDocument/codeAction"],
  codeLensProvider: ["textDocument/codeLens"],
  completionProvider: ["textDocument/completion"],
  definitionProvider: ["textDocument/definition"],
  documentFormattingProvider: ["textDocument/formatting"],
  documentHighlightProvider: ["textDocument/documentHighlight"],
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

/** Those of the protocol, and ours that need neither a cluster nor an earlier answer. */
export const allMethods = [
  ...Object.values(methods).flat(),
  ...[
    "caseOffers",
    "convert",
    "definitions",
    "definitionUsers",
    "explorables",
    "formatEmbedded",
    "import",
    "preview",
    "previewChoices",
    "skippedBranches",
    "workflowGraph",
  ].map((name) => `kubevela/${name}`),
];

/** Sends any request about these places in a text. A refused rename and an overtaken search count as answers. */
export async function ask(
  server: Server,
  method: string,
  { uri, text, offsets }: { uri: string; text: string; offsets: number[] },
  more: object = {},
) {
  const document = TextDocument.create(uri, "", 0, text);
  const positions = offsets.map((offset) => document.positionAt(offset));
  // Each request takes what it needs from these.
  const params = {
    textDocument: { uri },
    position: positions[0],
    positions,
    range: { start: document.positionAt(0), end: document.positionAt(text.length) },
    context: { diagnostics: [], includeDeclaration: true, triggerKind: 1 },
    options: { tabSize: 4, insertSpaces: false },
    newName: "fresh",
    query: "a",
    ...(method === "kubevela/import" && { text }),
    ...more,
  };
  try {
    return await server.connection.sendRequest<unknown>(method, params);
  } catch (error) {
    const code = error instanceof ResponseError ? error.code : undefined;
    if (code === LSPErrorCodes.RequestFailed && /rename$/i.test(method)) return null;
    if (code === LSPErrorCodes.ContentModified && method === "kubevela/explore") return null;
    throw new Error(`${method} on ${uri}: ${error}`, { cause: error });
  }
}
