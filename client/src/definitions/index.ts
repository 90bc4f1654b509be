import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import type { FileContentsTracker } from "../contents";
import { download, downloadCommand, registerDownloadFix } from "./download";
import { DefinitionsView } from "./view";

export function activateDefinitions(
  context: vscode.ExtensionContext,
  client: LanguageClient,
  contents: FileContentsTracker,
): void {
  context.subscriptions.push(
    new DefinitionsView(client, contents),
    vscode.commands.registerCommand(downloadCommand, (then?: unknown) => download(client, then)),
    registerDownloadFix(),
  );
}
