import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import type { ClusterTarget } from "../../../server/src/protocol";
import { registerFileCommand } from "../commands";
import type { FileContentsTracker } from "../contents";
import { ApplyCommand } from "./apply";
import { applyAsShownCommand, registerApplyLens } from "./code-lens";
import { rememberLastCluster } from "./last-cluster";
import { showContextInStatusBar } from "./status-bar";
import { TargetChoice } from "./target";
import { ApplicationsView } from "./view";

export function activateCluster(
  context: vscode.ExtensionContext,
  client: LanguageClient,
  contents: FileContentsTracker,
): void {
  const choice = new TargetChoice(client, context.workspaceState);
  const view = new ApplicationsView(client, choice);
  const apply = new ApplyCommand(client, choice, view, context.globalState);
  context.subscriptions.push(
    choice,
    view,
    rememberLastCluster(context.workspaceState, choice, view),
    registerApplyLens(client, choice, contents),
    showContextInStatusBar(choice, contents),
    registerFileCommand("kubevela.apply", (file) => apply.run(file)),
    vscode.commands.registerCommand(applyAsShownCommand, (file: vscode.Uri, shown: ClusterTarget) =>
      apply.run(file, shown),
    ),
    vscode.commands.registerCommand("kubevela.chooseContext", () => choice.choose()),
    vscode.commands.registerCommand("kubevela.connect", () => view.connect()),
    vscode.commands.registerCommand("kubevela.disconnect", () => view.disconnect()),
  );
}
