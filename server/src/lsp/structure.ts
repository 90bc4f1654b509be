/** Outline, workspace symbols, folding, selection ranges and semantic tokens. They answer from syntax alone. */
import {
  type DocumentSymbol,
  type SelectionRange,
  SemanticTokensBuilder,
  SymbolKind,
} from "vscode-languageserver";
import { folds } from "../features/folding";
import { outline, type OutlineItem } from "../features/outline";
import { selectionRanges } from "../features/selection-ranges";
import { semanticTokens, tokenModifiers, tokenTypes } from "../features/semantic-tokens";
import { workspaceSymbols } from "../features/workspace-symbols";
import { rangeOf } from "../workspace/positions";
import { type Handlers, type OpenFile, openFile } from "./shell";

const symbolKinds: Record<OutlineItem["kind"], SymbolKind> = {
  definition: SymbolKind.Class,
  application: SymbolKind.Module,
  entry: SymbolKind.Object,
  block: SymbolKind.Namespace,
  type: SymbolKind.Struct,
  field: SymbolKind.Field,
  variable: SymbolKind.Variable,
};

export const structureHandlers: Handlers = (shell) => {
  const { connection, workspace } = shell;

  connection.onDocumentSymbol(async ({ textDocument }) => {
    const open = await openFile(shell, textDocument);
    return open ? outline(open.file, workspace).map((item) => symbolOf(open, item)) : null;
  });

  connection.onWorkspaceSymbol(async ({ query }) => {
    await workspace.ready;
    return workspaceSymbols(query, workspace).map(({ name, kind, container, location }) => ({
      name,
      kind: symbolKinds[kind],
      containerName: container,
      location: { uri: location.uri, range: rangeOf(workspace.file(location.uri), location) },
    }));
  });

  connection.onFoldingRanges(async ({ textDocument }) => {
    const open = await openFile(shell, textDocument);
    return (open && folds(open.file, workspace)) ?? null;
  });

  connection.onSelectionRanges(async ({ textDocument, positions }) => {
    const open = await openFile(shell, textDocument);
    if (!open) return null;
    return positions.map((position) => {
      const spans = selectionRanges(open.file, open.document.offsetAt(position), workspace);
      const innermost = spans.reduceRight<SelectionRange | undefined>(
        (parent, span) => ({ range: open.rangeOf(span), parent }),
        undefined,
      );
      return innermost ?? { range: { start: position, end: position } };
    });
  });

  connection.languages.semanticTokens.on(async ({ textDocument }) => {
    const open = await openFile(shell, textDocument);
    const builder = new SemanticTokensBuilder();
    if (!open) return builder.build();
    for (const { span, type, modifiers } of semanticTokens(open.file, workspace)) {
      const { line, character } = open.document.positionAt(span.start);
      const bits = modifiers.reduce((all, each) => all | (1 << tokenModifiers.indexOf(each)), 0);
      builder.push(line, character, span.end - span.start, tokenTypes.indexOf(type), bits);
    }
    return builder.build();
  });

  return {
    documentSymbolProvider: { label: "KubeVela" },
    workspaceSymbolProvider: true,
    foldingRangeProvider: true,
    selectionRangeProvider: true,
    semanticTokensProvider: {
      legend: { tokenTypes: [...tokenTypes], tokenModifiers: [...tokenModifiers] },
      full: true,
    },
  };
};

function symbolOf(
  open: OpenFile,
  { name, detail, kind, span, nameSpan, children }: OutlineItem,
): DocumentSymbol {
  return {
    name,
    detail,
    kind: symbolKinds[kind],
    range: open.rangeOf(span),
    selectionRange: open.rangeOf(nameSpan),
    children: children.map((child) => symbolOf(open, child)),
  };
}
