import {
  type ClientCapabilities,
  type CodeAction,
  CodeActionKind,
  type Command,
  type Diagnostic,
  type WorkspaceEdit,
} from "vscode-languageserver";
import { TextDocument } from "vscode-languageserver-textdocument";
import { applyEdits, type Edit } from "../base/edit";
import type { Fix } from "../base/problem";
import type { Span } from "../base/span";
import { blankOf, fixableAt } from "../features/code-actions";
import { silencing } from "../features/silencing";
import { parameterOffers } from "../features/extract-parameter";
import { renaming, selecting } from "./client-commands";
import { diagnosticSource } from "./diagnostics";
import { type Handlers, type OpenFile, openFile, type Shell } from "./shell";

const extractParameter = `${CodeActionKind.RefactorExtract}.parameter`;

export const codeActionHandlers: Handlers = (shell) => {
  shell.connection.onCodeAction(async ({ textDocument, range, context }) => {
    const open = await openFile(shell, textDocument);
    if (open === undefined) return [];
    const span = { start: open.document.offsetAt(range.start), end: open.document.offsetAt(range.end) };
    const wants = (kind: string): boolean =>
      context.only?.some((each) => `${kind}.`.startsWith(`${each}.`)) ?? true;
    return [
      ...(wants(CodeActionKind.QuickFix) ? quickFixes(shell, open, span, context.diagnostics) : []),
      ...(wants(extractParameter) ? refactorings(shell, open, span) : []),
    ];
  });
  return { codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix, extractParameter] } };
};

function quickFixes(shell: Shell, open: OpenFile, span: Span, atCursor: readonly Diagnostic[]): CodeAction[] {
  const { document, file } = open;
  const shown = atCursor.filter(({ source }) => source === diagnosticSource);
  const fixes = fixableAt(file, span, shell.workspace, shell.diagnostics.lastOf(file)).flatMap(
    ({ code, fixes = [] }) => {
      const diagnostics = shown.filter((each) => each.code === code);
      return fixes.map((fix, index) => ({
        ...actionOf(open, fix, diagnostics),
        isPreferred: index === 0,
        command: code === "missing-property" ? selectingBlank(open, fix, shell.client) : undefined,
      }));
    },
  );
  const silencers = shown.flatMap((each) => {
    const offset = document.offsetAt(each.range.start);
    const fix = each.code !== "syntax-error" && silencing(file, String(each.code), offset, shell.workspace);
    return fix ? [actionOf(open, fix, [each])] : [];
  });
  return [...fixes, ...silencers];
}

function refactorings({ workspace, client }: Shell, open: OpenFile, span: Span): CodeAction[] {
  const { document, file } = open;
  return parameterOffers(file, span, workspace).flatMap((offer): CodeAction[] => {
    const { title } = offer;
    if ("refusal" in offer) {
      const showsReasons = client.textDocument?.codeAction?.disabledSupport;
      return showsReasons ? [{ title, kind: extractParameter, disabled: { reason: offer.refusal } }] : [];
    }
    const position = edited(document, offer.edits).positionAt(offer.nameOffset);
    const command = renaming(client, document.uri, position);
    return [{ title, kind: extractParameter, edit: editOf(open, offer.edits), command }];
  });
}

function selectingBlank(
  { document }: OpenFile,
  { edits }: Fix,
  client: ClientCapabilities,
): Command | undefined {
  const blank = edits[0] && blankOf(edits[0]);
  if (blank === undefined) return undefined;
  const fixed = edited(document, edits);
  return selecting(client, document.uri, {
    start: fixed.positionAt(blank.start),
    end: fixed.positionAt(blank.end),
  });
}

function edited(document: TextDocument, edits: readonly Edit[]): TextDocument {
  return TextDocument.create(document.uri, document.languageId, 0, applyEdits(document.getText(), edits));
}

function actionOf(open: OpenFile, { title, edits }: Fix, diagnostics: Diagnostic[]): CodeAction {
  return { title, kind: CodeActionKind.QuickFix, diagnostics, edit: editOf(open, edits) };
}

function editOf(open: OpenFile, edits: readonly Edit[]): WorkspaceEdit {
  const changes = edits.map(({ span, text }) => ({ range: open.rangeOf(span), newText: text }));
  return { changes: { [open.document.uri]: changes } };
}
