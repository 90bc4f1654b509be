/** The preview, drawn into its source: inlay hints, status lenses and dimmed branches. */
import * as vscode from "vscode";
import {
  CodeLensRequest,
  InlayHintRequest,
  type LanguageClient,
  type Middleware,
} from "vscode-languageclient/node";
import { lasting } from "../code-lenses";
import type { FileContentsTracker } from "../contents";
import { isEnabled } from "../settings";
import { dimSkippedBranches } from "./dimming";

const hintsSetting = "kubevela.preview.inlayHints";
const lensSetting = "kubevela.preview.statusLens";

/** What is turned off is not asked for, and so costs no evaluation. */
export const liveMiddleware: Middleware = {
  provideInlayHints: (document, range, token, next) =>
    isEnabled(hintsSetting, document) ? next(document, range, token) : [],
  provideCodeLenses: async (document, token, next) =>
    isEnabled(lensSetting, document) ? (await next(document, token))?.map(lasting) : [],
};

export function activateLiveSource(
  context: vscode.ExtensionContext,
  client: LanguageClient,
  contents: FileContentsTracker,
): void {
  context.subscriptions.push(
    dimSkippedBranches(client, contents),
    vscode.workspace.onDidChangeConfiguration((event) => {
      if (!event.affectsConfiguration(hintsSetting) && !event.affectsConfiguration(lensSetting)) return;
      for (const { document } of vscode.window.visibleTextEditors) {
        client.getFeature(InlayHintRequest.method).getProvider(document)?.onDidChangeInlayHints.fire();
        client.getFeature(CodeLensRequest.method).getProvider(document)?.onDidChangeCodeLensEmitter.fire();
      }
    }),
  );
}
