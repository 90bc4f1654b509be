/** Output, schema and status previews: read-only YAML documents that follow their source. */
import type * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { registerFileCommand } from "../commands";
import type { FileContentsTracker } from "../contents";
import { sourceOf } from "./address";
import { registerPreviewLenses } from "./code-lens";
import { registerPreviewFileSystem } from "./file-system";
import { followFirstSave } from "./follow-save";
import { keepPreviewsInView } from "./keep-in-view";
import { showAllPreviews, showPreview } from "./layout";
import { comparePlacements, previewPlacement } from "./placements";
import { markStalePreviews } from "./stale-mark";
import { PreviewStore } from "./store";
import { moveToTrait, stepThroughTraits } from "./traits";

export function activatePreviews(context: vscode.ExtensionContext, client: LanguageClient): void {
  const store = new PreviewStore(client);
  context.subscriptions.push(
    store,
    registerPreviewFileSystem(store),
    markStalePreviews(store),
    keepPreviewsInView(store),
    followFirstSave(),
    registerFileCommand("kubevela.previewOutput", (file) =>
      showPreview({ source: sourceOf(file), view: "output" }),
    ),
    registerFileCommand("kubevela.previewSchema", (file) =>
      showPreview({ source: sourceOf(file), view: "schema" }),
    ),
    registerFileCommand("kubevela.previewStatus", (file) =>
      showPreview({ source: sourceOf(file), view: "status" }),
    ),
    registerFileCommand("kubevela.previewAll", (file) => showAllPreviews(sourceOf(file))),
  );
}

/** Placements, and the traits one by one. */
export function activatePreviewParts(
  context: vscode.ExtensionContext,
  client: LanguageClient,
  contents: FileContentsTracker,
): void {
  context.subscriptions.push(
    registerPreviewLenses(client, contents),
    registerFileCommand("kubevela.previewPlacement", (file, key) =>
      previewPlacement(client, sourceOf(file), nameIn(key)),
    ),
    registerFileCommand("kubevela.comparePlacements", (file, key) =>
      comparePlacements(client, sourceOf(file), nameIn(key)),
    ),
    registerFileCommand("kubevela.stepThroughTraits", (file, key, name) =>
      stepThroughTraits(client, sourceOf(file), nameIn(key), nameIn(name)),
    ),
    registerFileCommand("kubevela.nextTrait", (shown) => moveToTrait(client, shown, 1)),
    registerFileCommand("kubevela.previousTrait", (shown) => moveToTrait(client, shown, -1)),
  );
}

/** A code lens passes names after the file; a menu passes something else there. */
function nameIn(argument: unknown): string | undefined {
  return typeof argument === "string" ? argument : undefined;
}
