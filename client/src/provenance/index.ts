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

  context.subscriptions.push(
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
