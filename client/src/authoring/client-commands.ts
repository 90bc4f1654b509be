/** The commands that the server may attach to a completion or a fix. */
import * as vscode from "vscode";
import type { LanguageClient, Position, Range } from "vscode-languageclient/node";
import { downloadCommand } from "../definitions/download";
import { registerSuggestAgain, suggestAgainCommand } from "./suggest-again";

const selectCommand = "kubevela.select";
const renameCommand = "kubevela.rename";

export function registerClientCommands(client: LanguageClient): vscode.Disposable {
  client.registerFeature({
    fillClientCapabilities(capabilities) {
      const others = capabilities.experimental as object | undefined;
      const commands = [suggestAgainCommand, selectCommand, renameCommand, downloadCommand];
      capabilities.experimental = { ...others, commands };
    },
    initialize() {},
    getState: () => ({ kind: "static" }),
    clear() {},
  });
  return vscode.Disposable.from(
    registerSuggestAgain(client),
    vscode.commands.registerCommand(selectCommand, (uri: string, range: Range) => select(client, uri, range)),
    vscode.commands.registerCommand(renameCommand, async (uri: string, position: Position) => {
      await select(client, uri, { start: position, end: position });
      // It lasts until the user has answered, and the action that asked for it should not.
      void vscode.commands.executeCommand("editor.action.rename");
    }),
  );
}

async function select(client: LanguageClient, uri: string, range: Range): Promise<void> {
  const { protocol2CodeConverter: convert } = client;
  const shown = vscode.window.visibleTextEditors.find(({ document }) => document.uri.toString() === uri);
  const { viewColumn } = shown ?? {};
  await vscode.window.showTextDocument(convert.asUri(uri), { viewColumn, selection: convert.asRange(range) });
}
