/** Hover, completion and signature help. They answer from syntax alone, so they never wait for the engine. */
import {
  type ClientCapabilities,
  type CompletionItem,
  CompletionItemKind,
  CompletionItemTag,
  InsertTextFormat,
  InsertTextMode,
  MarkupKind,
  type Position,
  type SignatureInformation,
} from "vscode-languageserver";
import { complete, completeUnasked, type Completion } from "../features/completion";
import { mayChangeWhileTyping } from "../features/completion/finished-word";
import { hover } from "../features/hover";
import { signatureHelp } from "../features/signature-help";
import { lineStart } from "../yaml/lines";
import { downloading, suggesting } from "./client-commands";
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

/** These are typed all the time, and so get a list only where it helps. */
const quietTriggers = [" ", "["];

export const languageHandlers: Handlers = (shell) => {
  const { connection, workspace } = shell;
  /** The latest list, whose items are documented as the user comes to them. */
  let listed: readonly Completion[] = [];

  connection.onHover(async ({ textDocument, position }) => {
    const open = await openFile(shell, textDocument);
    const found = open && hover(open.file, open.document.offsetAt(position), workspace);
    if (!found) return null;
    return {
      range: open.rangeOf(found.span),
      contents: { kind: MarkupKind.Markdown, value: found.markdown },
    };
  });

  connection.onCompletion(async ({ textDocument, position, context }) => {
    const open = await openFile(shell, textDocument);
    if (!open) return null;
    const offset = open.document.offsetAt(position);
    const isUnasked = quietTriggers.includes(context?.triggerCharacter ?? "");
    const found = (isUnasked ? completeUnasked : complete)(open.file, offset, workspace);
    // An editor shows an incomplete list unfiltered until the next arrives, so a quick `true` could accept `false`.
    const hasCode = open.file.language === "cue" || open.file.definitions.length > 0;
    listed = found;
    const items = found.map((completion, rank) => itemOf(open, completion, rank, shell.client));
    return {
      isIncomplete:
        found.some(({ isShortlisted }) => isShortlisted) ||
        (hasCode && mayChangeWhileTyping(open.file.source.text, offset)),
      items: [...items, ...downloadItem(found, position, shell.client)],
    };
  });

  connection.onCompletionResolve((item) => {
    const value = listed.find(({ label }) => label === item.label)?.document?.();
    return value ? { ...item, documentation: { kind: MarkupKind.Markdown, value } } : item;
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
    completionProvider: { triggerCharacters: [".", '"', "+", "=", ...quietTriggers], resolveProvider: true },
    signatureHelpProvider: { triggerCharacters: ["(", ","] },
  };
};

function itemOf(
  open: OpenFile,
  completion: Completion,
  rank: number,
  client: ClientCapabilities,
): CompletionItem {
  const { label, kind, detail, span, filterText, importEdit, leadsOn } = completion;
  const resolves = client.textDocument?.completion?.completionItem?.resolveSupport?.properties;
  const documentation = resolves?.includes("documentation") ? undefined : completion.document?.();
  const { newText, ...format } = insertionOf(open, completion, client);
  return {
    label,
    kind: itemKinds[kind],
    detail,
    documentation: documentation && { kind: MarkupKind.Markdown, value: documentation },
    tags: completion.isDeprecated ? [CompletionItemTag.Deprecated] : undefined,
    sortText: sortTextOf(rank),
    filterText,
    ...format,
    textEdit: { range: open.rangeOf(span), newText },
    additionalTextEdits: importEdit && [{ range: open.rangeOf(importEdit.span), newText: importEdit.text }],
    command: leadsOn ? suggesting(client) : undefined,
  };
}

function sortTextOf(rank: number): string {
  return String(rank).padStart(5, "0");
}

/** Stands above the types that are not at hand, until something is typed: `d` must not find it. */
function downloadItem(
  found: readonly Completion[],
  position: Position,
  client: ClientCapabilities,
): CompletionItem[] {
  const rank = found.findIndex(({ needsDownload }) => needsDownload);
  const span = found[rank]?.span;
  const command = downloading(client);
  if (command === undefined || span === undefined || span.start < span.end) return [];
  return [
    {
      label: `${command.title}…`,
      kind: CompletionItemKind.Event,
      detail: "Gets the properties of the types below from KubeVela's chart.",
      sortText: rank > 0 ? `${sortTextOf(rank - 1)}0` : "0",
      filterText: " ",
      textEdit: { range: { start: position, end: position }, newText: "" },
      command,
    },
  ];
}

function insertionOf(
  { file }: OpenFile,
  { span, text, snippet }: Completion,
  client: ClientCapabilities,
): { newText: string } & Pick<CompletionItem, "insertTextFormat" | "insertTextMode"> {
  if (snippet === undefined) return { newText: text };
  const { snippetSupport, insertTextModeSupport } = client.textDocument?.completion?.completionItem ?? {};
  const insertTextMode = insertTextModeSupport?.valueSet.find((mode) => mode === InsertTextMode.asIs);
  if (!snippetSupport) return { newText: text, insertTextMode };
  // Unless it can be told not to, an editor indents a snippet's lines like the first.
  const line = file.source.text.slice(lineStart(file.source.text, span.start), span.start);
  const indent = insertTextMode ? "" : line.replace(/[^ ].*/, "");
  const newText = snippet.replaceAll(`\n${indent}`, "\n");
  return { newText, insertTextFormat: InsertTextFormat.Snippet, insertTextMode };
}
