/** Hover, completion and signature help. They answer from syntax alone, so they never wait for the engine. */
import {
  type CompletionItem,
  CompletionItemKind,
  MarkupKind,
  type SignatureInformation,
} from "vscode-languageserver";
import { complete, type Completion } from "../features/completion";
import { mayChangeWhileTyping } from "../features/completion/finished-word";
import { hover } from "../features/hover";
import { signatureHelp } from "../features/signature-help";
import { type Handlers, type OpenFile, openFile } from "./shell";

const itemKinds: Record<Completion["kind"], CompletionItemKind> = {
  field: CompletionItemKind.Field,
  value: CompletionItemKind.EnumMember,
  definition: CompletionItemKind.Class,
  variable: CompletionItemKind.Variable,
  function: CompletionItemKind.Function,
  constant: CompletionItemKind.Constant,
  package: CompletionItemKind.Module,
  type: CompletionItemKind.TypeParameter,
  keyword: CompletionItemKind.Keyword,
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
    const offset = open.document.offsetAt(position);
    return {
      isIncomplete: mayChangeWhileTyping(open.file.source.text, offset),
      items: complete(open.file, offset, workspace).map((completion, rank) => itemOf(open, completion, rank)),
    };
  });

  connection.onSignatureHelp(async ({ textDocument, position }) => {
    const open = await openFile(shell, textDocument);
    const help = open && signatureHelp(open.file, open.document.offsetAt(position), workspace);
    if (!help) return null;
    const signatures = help.signatures.map(({ label, documentation, parameters }): SignatureInformation => ({
      label,
      documentation: { kind: MarkupKind.Markdown, value: documentation },
      parameters: parameters.map((parameter) => ({ label: parameter })),
    }));
    return { ...help, signatures };
  });

  return {
    hoverProvider: true,
    completionProvider: { triggerCharacters: [".", '"', "+", "="] },
    signatureHelpProvider: { triggerCharacters: ["(", ","] },
  };
};

function itemOf(open: OpenFile, completion: Completion, rank: number): CompletionItem {
  const { label, kind, detail, documentation, span, text, filterText, importEdit } = completion;
  return {
    label,
    kind: itemKinds[kind],
    detail,
    documentation: documentation && { kind: MarkupKind.Markdown, value: documentation },
    sortText: String(rank).padStart(5, "0"),
    filterText,
    textEdit: { range: open.rangeOf(span), newText: text },
    additionalTextEdits: importEdit && [{ range: open.rangeOf(importEdit.span), newText: importEdit.text }],
  };
}
