/** Output, schema and status previews: read-only YAML documents that follow their source. */
import type * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { registerFileCommand } from "../commands";
import { parsePreviewUri } from "./address";
import { registerPreviewFileSystem } from "./file-system";
import { showAllPreviews, showPreview } from "./layout";
import { markStalePreviews } from "./stale-mark";
import { PreviewStore } from "./store";

export function activatePreviews(context: vscode.ExtensionContext, client: LanguageClient): void {
  const store = new PreviewStore(client);
  context.subscriptions.push(
    store,
    registerPreviewFileSystem(store),
    markStalePreviews(store),
    registerFileCommand("kubevela.previewOutput", (file) => showPreview(sourceOf(file), "output")),
    registerFileCommand("kubevela.previewSchema", (file) => showPreview(sourceOf(file), "schema")),
    registerFileCommand("kubevela.previewStatus", (file) => showPreview(sourceOf(file), "status")),
    registerFileCommand("kubevela.previewAll", (file) => showAllPreviews(sourceOf(file))),
  );
}

/** A key binding can run a command while a preview has the focus. */
function sourceOf(file: vscode.Uri): vscode.Uri {
  return parsePreviewUri(file)?.source ?? file;
}
