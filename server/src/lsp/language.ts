/** Hover and completion. They answer from syntax alone, so they never wait for the engine. */
import {
  type CompletionItem,
  CompletionItemKind,
  type Connection,
  MarkupKind,
  type Range,
  type ServerCapabilities,
  type TextDocumentPositionParams,
  type TextDocuments,
} from "vscode-languageserver";
import type { TextDocument } from "vscode-languageserver-textdocument";
import type { Span } from "../base/span";
import { complete, type Completion } from "../features/completion";
import { hover } from "../features/hover";
import type { VelaFile } from "../vela/model";
import type { Workspace } from "../workspace/workspace";

export const languageCapabilities: ServerCapabilities = {
  hoverProvider: true,
  completionProvider: { triggerCharacters: [".", '"'] },
};

const itemKinds: Record<Completion["kind"], CompletionItemKind> = {
  field: CompletionItemKind.Field,
  value: CompletionItemKind.EnumMember,
  definition: CompletionItemKind.Class,
};

export function registerLanguageFeatures(
  connection: Connection,
  documents: TextDocuments<TextDocument>,
  workspace: Workspace,
): void {
  async function locate({
    textDocument: { uri },
    position,
  }: TextDocumentPositionParams): Promise<
    { document: TextDocument; file: VelaFile; offset: number } | undefined
  > {
    // Only a file that names definitions has to wait until they are found.
    const known = workspace.file(uri);
    if (known && known.applications.length + known.referables.length > 0) await workspace.ready;
    const document = documents.get(uri);
    const file = workspace.file(uri);
    return document && file && { document, file, offset: document.offsetAt(position) };
  }

  connection.onHover(async (params) => {
    const place = await locate(params);
    const found = place && hover(place.file, place.offset, workspace);
    if (!found) return null;
    return {
      range: rangeOf(place.document, found.span),
      contents: { kind: MarkupKind.Markdown, value: found.markdown },
    };
  });

  connection.onCompletion(async (params) => {
    const place = await locate(params);
    if (!place) return null;
    return complete(place.file, place.offset, workspace).map((completion, rank) =>
      itemOf(place.document, completion, rank),
    );
  });
}

function itemOf(document: TextDocument, completion: Completion, rank: number): CompletionItem {
  const { label, kind, detail, documentation, span, text, filterText } = completion;
  return {
    label,
    kind: itemKinds[kind],
    detail,
    documentation: documentation && { kind: MarkupKind.Markdown, value: documentation },
    sortText: String(rank).padStart(5, "0"),
    filterText,
    textEdit: { range: rangeOf(document, span), newText: text },
  };
}

function rangeOf(document: TextDocument, span: Span): Range {
  return { start: document.positionAt(span.start), end: document.positionAt(span.end) };
}
