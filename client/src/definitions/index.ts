import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { download, downloadCommand, registerDownloadFix } from "./download";
import { DefinitionsView } from "./view";

export function activateDefinitions(context: vscode.ExtensionContext, client: LanguageClient): void {
  context.subscriptions.push(
    new DefinitionsView(client),
    vscode.commands.registerCommand(downloadCommand, () => download(client)),
    registerDownloadFix(),
  );
}
