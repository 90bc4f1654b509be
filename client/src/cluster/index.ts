import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import type { ClusterTarget } from "../../../server/src/protocol";
import { activateActions } from "../actions";
import { registerFileCommand } from "../commands";
import type { FileContentsTracker } from "../contents";
import { activateImpact } from "../impact";
import { ApplyCommand } from "./apply";
import { applyAsShownCommand, registerApplyLens } from "./code-lens";
import { registerDiff } from "./diff";
import { InlineHealth } from "./inline";
import { rememberLastCluster } from "./last-cluster";
import { registerPanels } from "./panel";
import { pickApplication } from "./pick";
import { ClusterSession } from "./session";
import { showContextInStatusBar } from "./status-bar";
import { pickApplicationCommand } from "./subject";
import { TargetChoice } from "./target";
import { ApplicationsView } from "./view";

export function activateCluster(
  context: vscode.ExtensionContext,
  client: LanguageClient,
  contents: FileContentsTracker,
): void {
  const choice = new TargetChoice(client, context.workspaceState);
  const session = new ClusterSession(client, choice);
  const view = new ApplicationsView(session);
  const apply = new ApplyCommand(client, choice, view, context.globalState);
  const panels = registerPanels(context.extensionUri, client, session);
  activateActions(context, client, session, contents);
  activateImpact(context, client, session, contents);
  context.subscriptions.push(
    choice,
    session,
    view,
    rememberLastCluster(context.workspaceState, session),
    panels,
    new InlineHealth(client, session, contents),
    vscode.commands.registerCommand(
      pickApplicationCommand,
      () => panels.activeSubject() ?? pickApplication(session),
    ),
    registerApplyLens(client, choice, contents),
    registerDiff(client, choice),
    showContextInStatusBar(session, contents),
    registerFileCommand("kubevela.apply", (file) => apply.run(file)),
    vscode.commands.registerCommand(applyAsShownCommand, (file: vscode.Uri, shown: ClusterTarget) =>
      apply.run(file, shown),
    ),
    vscode.commands.registerCommand("kubevela.chooseContext", () => choice.choose()),
    vscode.commands.registerCommand("kubevela.connect", () => view.connect()),
    vscode.commands.registerCommand("kubevela.disconnect", () => session.disconnect()),
  );
}
