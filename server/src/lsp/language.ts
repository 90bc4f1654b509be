/** Hover and completion. They answer from syntax alone, so they never wait for the engine. */
import { type CompletionItem, CompletionItemKind, MarkupKind } from "vscode-languageserver";
import { complete, type Completion } from "../features/completion";
import { hover } from "../features/hover";
import { type Handlers, type OpenFile, openFile } from "./shell";

const itemKinds: Record<Completion["kind"], CompletionItemKind> = {
  field: CompletionItemKind.Field,
  value: CompletionItemKind.EnumMember,
  definition: CompletionItemKind.Class,
};

export const languageHandlers: Handlers = (shell) => {
  const { connection, workspace } = shell;

  connection.onHover(async ({ textDocument, position }) => {
    const open = await openFile(shell, textDocument);
    const found = open && hover(open.file, open.document.offsetAt(position), workspace);
    if (!found) return null;
    return {
      range: open.rangeOf(found.span),
      contents: { kind: MarkupKind.Markdown, value: found.markdown },
    };
  });

  connection.onCompletion(async ({ textDocument, position }) => {
    const open = await openFile(shell, textDocument);
    if (!open) return null;
    return complete(open.file, open.document.offsetAt(position), workspace).map((completion, rank) =>
      itemOf(open, completion, rank),
    );
  });

  return { hoverProvider: true, completionProvider: { triggerCharacters: [".", '"'] } };
};

function itemOf(open: OpenFile, completion: Completion, rank: number): CompletionItem {
  const { label, kind, detail, documentation, span, text, filterText } = completion;
  return {
    label,
    kind: itemKinds[kind],
    detail,
    documentation: documentation && { kind: MarkupKind.Markdown, value: documentation },
    sortText: String(rank).padStart(5, "0"),
    filterText,
    textEdit: { range: open.rangeOf(span), newText: text },
  };
}
