/** The commands that the server may attach to a completion or a fix. */
import * as vscode from "vscode";
import type { LanguageClient, Range } from "vscode-languageclient/node";
import { downloadCommand } from "../definitions/download";
import { registerSuggestAgain, suggestAgainCommand } from "./suggest-again";

const selectCommand = "kubevela.select";

export function registerClientCommands(client: LanguageClient): vscode.Disposable {
  client.registerFeature({
    fillClientCapabilities(capabilities) {
      const others = capabilities.experimental as object | undefined;
      const commands = [suggestAgainCommand, selectCommand, downloadCommand];
      capabilities.experimental = { ...others, commands };
    },
    initialize() {},
    getState: () => ({ kind: "static" }),
    clear() {},
  });
  return vscode.Disposable.from(
    registerSuggestAgain(client),
    vscode.commands.registerCommand(selectCommand, async (uri: string, range: Range) => {
      const { protocol2CodeConverter: convert } = client;
      const shown = vscode.window.visibleTextEditors.find(({ document }) => document.uri.toString() === uri);
      const { viewColumn } = shown ?? {};
      await vscode.window.showTextDocument(convert.asUri(uri), {
        viewColumn,
        selection: convert.asRange(range),
      });
    }),
  );
}
