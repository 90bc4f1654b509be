/** Keeps the workspace in step with the client's folders, settings and disk. */
import { homedir } from "node:os";
import path from "node:path";
import {
  type Connection,
  DidChangeWatchedFilesNotification,
  type InitializeParams,
  MessageType,
  ShowMessageNotification,
  type ShowMessageParams,
  WatchKind,
} from "vscode-languageserver";
import { URI } from "vscode-uri";
import { type Json, valueAt } from "../base/json";
import { disk, uriOf } from "../host/disk";
import type { Workspace } from "../workspace/workspace";
import { definitionPaths, optionsOf } from "./settings";

export class WorkspaceSync {
  private folders: string[] = [];
  private paths: string[] = [];
  private capabilities: InitializeParams["capabilities"]["workspace"];
  private watcher?: Promise<{ dispose(): void } | undefined>;

  constructor(
    private readonly connection: Connection,
    private readonly workspace: Workspace,
    private readonly changed: () => void,
  ) {
    connection.onInitialized(() => this.listen());
    connection.onDidChangeWatchedFiles(({ changes }) => this.refresh(changes.map(({ uri }) => uri)));
    connection.onDidChangeConfiguration(({ settings }) => void this.configure(settings as Json));
  }

  start({ workspaceFolders, rootUri, initializationOptions, capabilities }: InitializeParams): void {
    this.capabilities = capabilities.workspace;
    this.folders = localFolders(workspaceFolders?.map(({ uri }) => uri) ?? (rootUri ? [rootUri] : []));
    this.paths = definitionPaths(initializationOptions as Json);
    this.workspace.setOptions(optionsOf(initializationOptions as Json));
    void this.load();
  }

  /** The file may have been saved by a client that reports no changes on disk. */
  async closed(uri: string): Promise<void> {
    this.workspace.close(uri);
    this.changed();
    await this.refresh([uri]);
  }

  private listen(): void {
    if (this.capabilities?.workspaceFolders) {
      this.connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
        const gone = localFolders(removed.map(({ uri }) => uri));
        this.folders = [
          ...this.folders.filter((uri) => !gone.includes(uri)),
          ...localFolders(added.map(({ uri }) => uri)),
        ];
        void this.load();
      });
    }
    this.watch();
  }

  /** All creations and deletions count, because a folder that is moved reports none of its files. */
  private watch(): void {
    const { dynamicRegistration, relativePatternSupport } = this.capabilities?.didChangeWatchedFiles ?? {};
    if (!dynamicRegistration) return;
    const pattern = "**/*.{cue,yaml,yml,json}";
    const outside = relativePatternSupport
      ? this.definitionRoots().map((baseUri) => ({ globPattern: { baseUri, pattern } }))
      : [];
    const watchers = [
      { globPattern: pattern },
      { globPattern: "**/*", kind: WatchKind.Create | WatchKind.Delete },
      ...outside,
    ];
    void this.watcher?.then((old) => old?.dispose());
    this.watcher = this.connection.client
      .register(DidChangeWatchedFilesNotification.type, { watchers })
      .catch(() => undefined);
  }

  private async configure(settings: Json): Promise<void> {
    const pushed = valueAt(settings, "kubevela");
    if (pushed === undefined && !this.capabilities?.configuration) return;
    const current = pushed ?? ((await this.connection.workspace.getConfiguration("kubevela")) as Json);
    const paths = definitionPaths(current);
    this.workspace.setOptions(optionsOf(current));
    this.changed();
    if (paths.join("\n") === this.paths.join("\n")) return;
    this.paths = paths;
    this.watch();
    await this.load();
  }

  private async load(): Promise<void> {
    const definitionPaths = this.definitionRoots();
    await this.workspace.setRoots({ folders: this.folders, definitionPaths });
    for (const { location, message } of definitionPaths.flatMap((root) =>
      this.workspace.failuresWithin(root),
    )) {
      const text = `kubevela.definitions.paths: ${URI.parse(location.uri).fsPath}: ${message}`;
      this.connection.console.warn(text);
      // A notification would turn `[text](link)` into a link.
      const shown: ShowMessageParams = { type: MessageType.Warning, message: text.replaceAll("](", "] (") };
      if (definitionPaths.includes(location.uri) && this.folders.length < 2)
        void this.connection.sendNotification(ShowMessageNotification.type, shown);
    }
    this.changed();
  }

  private async refresh(uris: readonly string[]): Promise<void> {
    if (await this.workspace.refresh(uris.map((uri) => disk.canonical(uri)))) this.changed();
  }

  /** A relative path counts from each workspace folder. */
  private definitionRoots(): string[] {
    const bases =
      this.folders.length > 0 ? this.folders.map((uri) => URI.parse(uri).fsPath) : [process.cwd()];
    const expanded = this.paths.map((each) => each.replace(/^~(?=$|[\\/])/, () => homedir()));
    return [...new Set(expanded.flatMap((each) => bases.map((base) => uriOf(path.resolve(base, each)))))];
  }
}

function localFolders(uris: readonly string[]): string[] {
  return uris.filter((uri) => uri.startsWith("file:")).map((uri) => uriOf(URI.parse(uri).fsPath));
}
