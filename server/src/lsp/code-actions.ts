import {
  type ClientCapabilities,
  type CodeAction,
  CodeActionKind,
  type Command,
  type Diagnostic,
} from "vscode-languageserver";
import { TextDocument } from "vscode-languageserver-textdocument";
import { applyEdits } from "../base/edit";
import type { Fix } from "../base/problem";
import { blankOf, fixableAt, silencing } from "../features/code-actions";
import { selecting } from "./client-commands";
import { diagnosticSource } from "./diagnostics";
import { type Handlers, type OpenFile, openFile } from "./shell";

export const codeActionHandlers: Handlers = (shell) => {
  shell.connection.onCodeAction(async ({ textDocument, range, context }) => {
    const open = await openFile(shell, textDocument);
    if (open === undefined || context.only?.includes(CodeActionKind.QuickFix) === false) return [];
    const { document, file } = open;
    const shown = context.diagnostics.filter(({ source }) => source === diagnosticSource);
    const span = { start: document.offsetAt(range.start), end: document.offsetAt(range.end) };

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
  });
  return { codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix] } };
};

function selectingBlank(
  { document }: OpenFile,
  { edits }: Fix,
  client: ClientCapabilities,
): Command | undefined {
  const blank = edits[0] && blankOf(edits[0]);
  if (blank === undefined) return undefined;
  const fixed = TextDocument.create(
    document.uri,
    document.languageId,
    0,
    applyEdits(document.getText(), edits),
  );
  return selecting(client, document.uri, {
    start: fixed.positionAt(blank.start),
    end: fixed.positionAt(blank.end),
  });
}

function actionOf(open: OpenFile, { title, edits }: Fix, diagnostics: Diagnostic[]): CodeAction {
  const changes = edits.map(({ span, text }) => ({ range: open.rangeOf(span), newText: text }));
  return {
    title,
    kind: CodeActionKind.QuickFix,
    diagnostics,
    edit: { changes: { [open.document.uri]: changes } },
  };
}
