import * as vscode from "vscode";
import { previewScheme } from "./address";
import type { Snapshot } from "./live-preview";
import type { PreviewStore } from "./store";

/** Serves previews as read-only files. Unlike a content provider's documents, those reopen after a reload. */
export function registerPreviewFileSystem(store: PreviewStore): vscode.Disposable {
  async function read(uri: vscode.Uri): Promise<Snapshot> {
    const preview = store.open(uri);
    if (preview === undefined) throw vscode.FileSystemError.FileNotFound(uri);
    return preview.read();
  }

  const provider: vscode.FileSystemProvider = {
    onDidChangeFile: (listener) =>
      store.onDidChange((uri) => void listener([{ type: vscode.FileChangeType.Changed, uri }])),
    watch: () => vscode.Disposable.from(),
    async stat(uri) {
      const { text, modified } = await read(uri);
      return { type: vscode.FileType.File, ctime: 0, mtime: modified, size: Buffer.byteLength(text) };
    },
    readFile: async (uri) => Buffer.from((await read(uri)).text),
    readDirectory: () => [],
    createDirectory: refuse,
    writeFile: refuse,
    delete: refuse,
    rename: refuse,
  };
  return vscode.workspace.registerFileSystemProvider(previewScheme, provider, {
    isCaseSensitive: true,
    isReadonly: new vscode.MarkdownString("This is a preview. Edit its source, and it will follow."),
  });
}

function refuse(uri: vscode.Uri): never {
  throw vscode.FileSystemError.NoPermissions(uri);
}
