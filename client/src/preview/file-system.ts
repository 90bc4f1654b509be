import * as vscode from "vscode";
import { registerReadOnlyFiles } from "../read-only-files";
import { previewScheme } from "./address";
import type { PreviewStore } from "./store";

export function registerPreviewFileSystem(store: PreviewStore): vscode.Disposable {
  return registerReadOnlyFiles({
    scheme: previewScheme,
    whyReadOnly: "This is a preview. Edit its source, and it will follow.",
    onDidChange: store.onDidChange,
    read(uri) {
      const preview = store.open(uri);
      if (preview === undefined) throw vscode.FileSystemError.FileNotFound(uri);
      return preview.readOr(store.waitingNotice);
    },
  });
}
