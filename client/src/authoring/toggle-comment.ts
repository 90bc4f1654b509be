import * as vscode from "vscode";
import { toggleCueComments } from "./cue-comments";

/**
 * VS Code takes the comment sign from the language of a line's first column. Its YAML grammar claims the
 * indentation before an injection can, so its own command writes `#` into CUE.
 */
export async function toggleLineComment(): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (editor === undefined) return;
  const lines = editor.document.getText().split(/\r?\n/);
  const toggled = editor.selections.map(({ start, end }) => {
    const last = end.character === 0 && end.line > start.line ? end.line - 1 : end.line;
    return toggleCueComments(lines, start.line, last);
  });
  if (!toggled.every((edits) => edits !== undefined)) {
    await vscode.commands.executeCommand("editor.action.commentLine");
    return;
  }
  // Several cursors may share a line.
  const byLine = new Map(toggled.flat().map((edit) => [edit.line, edit]));
  await editor.edit((builder) => {
    for (const { line, start, end, text } of byLine.values()) {
      if (start === end) builder.insert(new vscode.Position(line, start), text);
      else builder.delete(new vscode.Range(line, start, line, end));
    }
  });
}
