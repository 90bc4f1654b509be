/**
 * VS Code leaves a new line of YAML at the indentation of the last. Rules for Enter belong to a language and
 * not to a file, so ours hold only while a KubeVela file has the focus. The editor applies them itself: a
 * command or on-type formatting would answer late, after the next keys of a quick typist.
 */
import * as vscode from "vscode";
import { isVelaYaml } from "../server";
import { enterRules } from "./enter-rules";

export function indentOnEnter(): vscode.Disposable {
  const onEnterRules = enterRules.map(({ line, spaces }) => ({
    beforeText: line,
    afterText: /^\s*$/,
    action: { indentAction: vscode.IndentAction.None, appendText: " ".repeat(spaces) },
  }));
  let rules: vscode.Disposable | undefined;

  function update(): void {
    const document = vscode.window.activeTextEditor?.document;
    if (document && isVelaYaml(document)) {
      rules ??= vscode.languages.setLanguageConfiguration("yaml", { onEnterRules });
    } else {
      rules?.dispose();
      rules = undefined;
    }
  }

  update();
  return vscode.Disposable.from(
    vscode.window.onDidChangeActiveTextEditor(update),
    // A change of language opens the document anew.
    vscode.workspace.onDidOpenTextDocument(update),
    vscode.workspace.onDidChangeTextDocument(update),
    { dispose: () => void rules?.dispose() },
  );
}
