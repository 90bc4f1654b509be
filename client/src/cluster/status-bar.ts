import * as vscode from "vscode";
import type { FileContentsTracker } from "../contents";
import { holdsResources } from "./code-lens";
import type { TargetChoice } from "./target";
import { withoutIcons } from "./text";

/** Names the context whenever the Apply button is on show. */
export function showContextInStatusBar(
  choice: TargetChoice,
  contents: FileContentsTracker,
): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("kubevela.context", vscode.StatusBarAlignment.Left);
  item.name = "KubeVela Context";
  item.command = "kubevela.chooseContext";

  function update(): void {
    const file = vscode.window.activeTextEditor?.document.uri;
    if (!vscode.workspace.isTrusted || file === undefined || !holdsResources(contents.get(file))) {
      item.hide();
      return;
    }
    void choice.load();
    const { target, problem } = choice;
    item.text = `$(cloud) ${target ? withoutIcons(target.context) : "No context"}`;
    item.tooltip = target
      ? `KubeVela applies to ${target.context} at ${target.server}. Click to choose another context.`
      : (problem ?? "Click to choose the context that KubeVela applies to.");
    item.show();
  }

  return vscode.Disposable.from(
    item,
    choice.onDidChange(update),
    contents.onDidChange(update),
    vscode.window.onDidChangeActiveTextEditor(update),
    vscode.workspace.onDidGrantWorkspaceTrust(update),
  );
}
