/** Keeps the workspace in step with the client's folders, settings and disk. */
import { homedir } from "node:os";
import path from "node:path";
import {
  type Connection,
  DidChangeWatchedFilesNotification,
  type InitializeParams,
  WatchKind,
} from "vscode-languageserver";
import { URI } from "vscode-uri";
import { type Json, valueAt } from "../base/json";
import { findConfigurations, hasConfigurationAbove, hasConfigurationBelow } from "../host/configurations";
import { DefinitionCache } from "../host/definition-cache";
import { disk, uriOf } from "../host/disk";
import { watchedFiles } from "../protocol";
import { isConfiguration } from "../workspace/configuration";
import { isWithin } from "../workspace/files";
import { rangeOf } from "../workspace/positions";
import { definitionRoots, pinnedRoots, type Roots, shortPath } from "../workspace/roots";
import type { Workspace } from "../workspace/workspace";
import { showWarning } from "./messages";
import { definitionPaths, isTrusted, lastCluster, optionsOf } from "./settings";

export class WorkspaceSync {
  private folders: string[] = [];
  private paths: string[] = [];
  private trusted = true;
  private roots: Roots = { folders: [], definitionPaths: [] };
  /** The places whose appearance changes the configurations. */
  private absent: readonly string[] = [];
  /** In a window without folders, the open files that have a configuration above them. */
  private readonly loneFiles = new Set<string>();
  private isListening = false;
  private readonly warned = new Set<string>();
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
    this.adopt(initializationOptions as Json);
    void this.load();
  }

  async opened(uri: string): Promise<void> {
    if (this.folders.length > 0 || !uri.startsWith("file:")) return;
    if (this.workspace.isBorrowed(uri) || !hasConfigurationAbove(uri)) return;
    this.loneFiles.add(uri);
    await this.load();
  }

  /** The file may have been saved by a client that reports no changes on disk. */
  async closed(uri: string): Promise<void> {
    this.workspace.close(uri);
    this.changed();
    await (this.loneFiles.delete(uri) ? this.load() : this.refresh([uri]));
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
    this.isListening = true;
    this.watch();
  }

  /** All creations and deletions count, because a folder that is moved reports none of its files. */
  private watch(): void {
    const { dynamicRegistration, relativePatternSupport } = this.capabilities?.didChangeWatchedFiles ?? {};
    if (!dynamicRegistration || !this.isListening) return;
    const sources = [...definitionRoots(this.roots), ...pinnedRoots(this.roots)];
    const singles = [...sources, ...this.workspace.configurations.map(({ file }) => file.source.uri)];
    const relative = [
      ...sources.map((baseUri) => ({ baseUri, pattern: watchedFiles })),
      ...singles.map((uri) => ({
        baseUri: uri.replace(/\/[^/]*$/, ""),
        pattern: path.basename(URI.parse(uri).fsPath),
      })),
      // A chart appears by a rename of its folder, when `vela-ls fetch` runs in a terminal.
      { baseUri: uriOf(new DefinitionCache().chartsFolder), pattern: "*" },
    ];
    const outside = relativePatternSupport ? relative.map((globPattern) => ({ globPattern })) : [];
    const watchers = [
      { globPattern: watchedFiles },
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
    const before = [this.trusted, ...this.paths].join("\n");
    this.adopt(current);
    this.changed();
    if ([this.trusted, ...this.paths].join("\n") !== before) await this.load();
  }

  private adopt(settings: Json): void {
    this.paths = definitionPaths(settings);
    this.trusted = isTrusted(settings);
    this.workspace.setOptions(optionsOf(settings));
    this.workspace.setLastCluster(lastCluster(settings));
  }

  private async load(): Promise<void> {
    const { folders } = this;
    const definitionPaths = this.definitionRoots();
    const loneFiles = folders.length > 0 ? [] : [...this.loneFiles];
    const search = { trusted: this.trusted, nested: true, loneFiles };
    const roots = findConfigurations(folders, search).then(({ configurations, absent }) => {
      this.absent = absent;
      return { folders, definitionPaths, configurations };
    });
    await this.workspace.setRoots(roots);
    this.roots = await roots;
    this.watch();
    for (const { location, message } of definitionPaths.flatMap((root) =>
      this.workspace.failuresWithin(root),
    )) {
      const text = `kubevela.definitions.paths: ${URI.parse(location.uri).fsPath}: ${message}`;
      this.warn(text, definitionPaths.includes(location.uri) && folders.length < 2);
    }
    for (const { file, isNested } of this.workspace.configurations) {
      // One that is open shows its mistakes itself.
      const isClosed = this.workspace.file(file.source.uri) === file;
      for (const [index, { location, message, severity }] of file.problems.entries())
        this.warn(
          `${shortPath(location.uri)}, line ${rangeOf(file, location).start.line + 1}: ${message}`,
          isClosed && index === 0 && (!isNested || severity === "error"),
        );
    }
    this.changed();
  }

  private warn(text: string, isShown: boolean): void {
    this.connection.console.warn(text);
    if (!isShown || this.warned.has(text)) return;
    this.warned.add(text);
    showWarning(this.connection, text);
  }

  private async refresh(uris: readonly string[]): Promise<void> {
    const changed = uris.map((uri) => disk.canonical(uri));
    const known = [...this.absent, ...this.workspace.configurations.map(({ file }) => file.source.uri)];
    const reconfigures = (uri: string): boolean =>
      isConfiguration(uri) || known.some((each) => isWithin(uri, each));
    if (changed.some(reconfigures)) return this.load();
    if (await this.workspace.refresh(changed)) this.changed();
    // A folder that is moved in reports none of its files.
    const inside = changed.filter((uri) => this.folders.some((root) => disk.covers(root, `${uri}/`)));
    if ((await Promise.all(inside.map(hasConfigurationBelow))).includes(true)) await this.load();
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
