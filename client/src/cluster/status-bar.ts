import * as vscode from "vscode";
import { liveScheme } from "../actions/address";
import { type FileContentsTracker, holdsResources } from "../contents";
import { withoutIcons } from "../text";
import { diffScheme } from "./diff";
import { viewType } from "./panel";
import type { ClusterSession } from "./session";

/** Names the context while the window is connected, and whenever the active editor has to do with a cluster. */
export function showContextInStatusBar(
  session: ClusterSession,
  contents: FileContentsTracker,
): vscode.Disposable {
  const { choice } = session;
  const item = vscode.window.createStatusBarItem("kubevela.context", vscode.StatusBarAlignment.Left);
  item.name = "KubeVela Context";
  item.command = "kubevela.chooseContext";

  function concernsCluster(): boolean {
    const input = vscode.window.tabGroups.activeTabGroup.activeTab?.input;
    // The editor puts a prefix before a tab's view type.
    if (input instanceof vscode.TabInputWebview) return input.viewType.endsWith(viewType);
    const file = vscode.window.activeTextEditor?.document.uri;
    return (
      file !== undefined &&
      ([liveScheme, diffScheme].includes(file.scheme) || holdsResources(contents.get(file)))
    );
  }

  function update(): void {
    if (!vscode.workspace.isTrusted || !(session.target || concernsCluster())) {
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
    session.onDidChange(update),
    contents.onDidChange(update),
    vscode.window.onDidChangeActiveTextEditor(update),
    vscode.window.tabGroups.onDidChangeTabs(update),
    vscode.window.tabGroups.onDidChangeTabGroups(update),
    vscode.workspace.onDidGrantWorkspaceTrust(update),
  );
}
