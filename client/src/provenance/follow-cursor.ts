import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { productsRequest } from "../../../server/src/protocol";
import { previewScheme } from "../preview/address";
import { isEnabled } from "../settings";
import { shownPreview } from "./shown";

const setting = "kubevela.preview.followCursor";

/** Longer than the gap between two keys, so that tracing never holds up the preview itself. */
const pause = 250;

/** Highlights, in each output preview on show, what the line under the cursor produces. */
export function followCursor(client: LanguageClient): vscode.Disposable {
  const highlight = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new vscode.ThemeColor("editor.wordHighlightStrongBackground"),
    overviewRulerColor: new vscode.ThemeColor("editorOverviewRuler.wordHighlightStrongForeground"),
    overviewRulerLane: vscode.OverviewRulerLane.Center,
  });
  let timer: NodeJS.Timeout | undefined;
  /** Rises with each change, which makes the answers under way worthless. */
  let round = 0;
  /** Only a move of the cursor scrolls: a preview that merely follows another file stays where it was put. */
  let hasMoved = false;

  async function productsIn(preview: vscode.TextDocument): Promise<vscode.Range[] | undefined> {
    const source = vscode.window.activeTextEditor;
    const shown = shownPreview(preview);
    if (!shown || !source || !isSource(source.document) || !isEnabled(setting, source.document)) return [];
    const cursor = client.code2ProtocolConverter.asTextDocumentPositionParams(
      source.document,
      source.selection.active,
    );
    const ranges = await client.sendRequest(productsRequest, { ...shown, cursor });
    return ranges?.map((range) => client.protocol2CodeConverter.asRange(range));
  }

  async function update(): Promise<void> {
    const asked = round;
    let isSettled = true;
    for (const editor of vscode.window.visibleTextEditors.filter(({ document }) => isPreview(document))) {
      // Without a server nothing is known, so nothing is highlighted.
      const ranges = await productsIn(editor.document).catch(() => []);
      if (asked !== round) return;
      editor.setDecorations(highlight, ranges ?? []);
      if (ranges === undefined) isSettled = false;
      else if (hasMoved) reveal(editor, ranges);
    }
    if (isSettled) hasMoved = false;
  }

  function schedule(): void {
    round++;
    clearTimeout(timer);
    timer = setTimeout(() => void update(), pause);
  }

  return vscode.Disposable.from(
    highlight,
    { dispose: () => clearTimeout(timer) },
    vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => {
      if (!isSource(textEditor.document)) return;
      hasMoved = true;
      schedule();
    }),
    vscode.window.onDidChangeActiveTextEditor(schedule),
    vscode.window.onDidChangeVisibleTextEditors(schedule),
    vscode.workspace.onDidChangeTextDocument(({ document }) => {
      if (isPreview(document) || isSource(document)) schedule();
    }),
    vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration(setting) && schedule()),
  );
}

function isPreview({ uri }: vscode.TextDocument): boolean {
  return uri.scheme === previewScheme;
}

function isSource(document: vscode.TextDocument): boolean {
  return !isPreview(document) && ["cue", "yaml", "json"].includes(document.languageId);
}

function reveal(editor: vscode.TextEditor, ranges: readonly vscode.Range[]): void {
  const [first] = ranges;
  const isInView = ranges.some((range) =>
    editor.visibleRanges.some((visible) => visible.intersection(range)),
  );
  if (first === undefined || isInView) return;
  editor.revealRange(first.with(undefined, first.start), vscode.TextEditorRevealType.InCenter);
}
