import * as vscode from "vscode";
import type { Snapshot } from "./preview/live-preview";

export interface ReadOnlyFiles {
  readonly scheme: string;
  /** What the editor says to someone who types in one. */
  readonly whyReadOnly: string;
  readonly onDidChange: vscode.Event<vscode.Uri>;
  /** Fails with a `FileSystemError` if the URI names nothing that may be read. */
  read(uri: vscode.Uri): Promise<Snapshot>;
}

/** Serves computed texts as files. Unlike a content provider's documents, those reopen after a reload. */
export function registerReadOnlyFiles(files: ReadOnlyFiles): vscode.Disposable {
  const provider: vscode.FileSystemProvider = {
    onDidChangeFile: (listener) =>
      files.onDidChange((uri) => void listener([{ type: vscode.FileChangeType.Changed, uri }])),
    watch: () => vscode.Disposable.from(),
    async stat(uri) {
      const { text, modified } = await files.read(uri);
      return { type: vscode.FileType.File, ctime: 0, mtime: modified, size: Buffer.byteLength(text) };
    },
    readFile: async (uri) => Buffer.from((await files.read(uri)).text),
    readDirectory: () => [],
    createDirectory: refuse,
    writeFile: refuse,
    delete: refuse,
    rename: refuse,
  };
  return vscode.workspace.registerFileSystemProvider(files.scheme, provider, {
    isCaseSensitive: true,
    isReadonly: new vscode.MarkdownString(files.whyReadOnly),
  });
}

function refuse(uri: vscode.Uri): never {
  throw vscode.FileSystemError.NoPermissions(uri);
}
