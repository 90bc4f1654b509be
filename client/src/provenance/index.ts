/** Between an output preview and its sources: hover, go to definition, and highlights that follow the cursor. */
import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { type Origins, originsRequest } from "../../../server/src/protocol";
import { previewScheme } from "../preview/address";
import { followCursor } from "./follow-cursor";
import { shownPreview } from "./shown";

export function activateProvenance(context: vscode.ExtensionContext, client: LanguageClient): void {
  const { protocol2CodeConverter: converter } = client;
  const previews = { scheme: previewScheme };

  async function originsAt(document: vscode.TextDocument, at: vscode.Position): Promise<Origins | null> {
    const shown = shownPreview(document);
    if (shown === undefined) return null;
    return client.sendRequest(originsRequest, {
      ...shown,
      position: client.code2ProtocolConverter.asPosition(at),
    });
  }

  /** VS Code's own Go to Definition would open the source over the preview. */
  async function goToOrigin(): Promise<void> {
    const preview = vscode.window.activeTextEditor;
    const origins = preview && (await originsAt(preview.document, preview.selection.active));
    const [target, ...others] = origins?.locations.map((location) => converter.asLocation(location)) ?? [];
    const sources = vscode.window.visibleTextEditors.filter(
      ({ document, viewColumn }) => viewColumn !== undefined && document.uri.scheme !== previewScheme,
    );
    const beside =
      sources.find(({ document }) => document.uri.toString() === target?.uri.toString()) ?? sources[0];
    if (target === undefined || others.length > 0 || beside === undefined)
      return vscode.commands.executeCommand("editor.action.revealDefinition");
    const selection = target.range.with(undefined, target.range.start);
    await vscode.window.showTextDocument(target.uri, { viewColumn: beside.viewColumn, selection });
  }

  context.subscriptions.push(
    vscode.commands.registerCommand("kubevela.goToOrigin", goToOrigin),
    vscode.languages.registerHoverProvider(previews, {
      provideHover: async (document, at) => converter.asHover((await originsAt(document, at))?.hover),
    }),
    vscode.languages.registerDefinitionProvider(previews, {
      provideDefinition: async (document, at) =>
        (await originsAt(document, at))?.locations.map((location) => converter.asLocation(location)),
    }),
    followCursor(client),
  );
}
