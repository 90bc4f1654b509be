import path from "node:path";
import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { type ClusterTarget, type Contexts, contextsRequest } from "../../../server/src/protocol";
import { showWarning } from "../notify";
import { userSetting } from "../settings";
import { withoutIcons } from "../text";

export const kubeconfigSetting = "kubevela.cluster.kubeconfig";
const chosenKey = "cluster.context";

export const needsTrust = "Working with a cluster needs a trusted workspace.";

export type Cluster = Pick<ClusterTarget, "context" | "server">;

export function isOn(target: ClusterTarget | undefined, { context, server }: Cluster): boolean {
  return target?.context === context && target.server === server;
}

/**
 * The context that this window works with: the user's choice, or else the one that was kubectl's current
 * when it was first shown. Only the user moves it. Nothing is read until a feature calls `load`.
 */
export class TargetChoice implements vscode.Disposable {
  private name?: string;
  private contexts?: Contexts;
  private loading?: Promise<void>;
  private fileWatchers?: vscode.Disposable;
  private readonly changed = new vscode.EventEmitter<void>();
  private readonly subscriptions: vscode.Disposable;

  readonly onDidChange = this.changed.event;

  constructor(
    private readonly client: LanguageClient,
    private readonly memory: vscode.Memento,
  ) {
    this.name = memory.get(chosenKey);
    this.subscriptions = vscode.Disposable.from(
      this.changed,
      vscode.workspace.onDidChangeConfiguration((event) => {
        if (event.affectsConfiguration(kubeconfigSetting)) this.keepUp();
      }),
      // File events can be lost, as for a folder that does not exist yet.
      vscode.window.onDidChangeWindowState(({ focused }) => focused && this.keepUp()),
    );
  }

  get target(): ClusterTarget | undefined {
    return this.contexts?.targets.find((target) => target.context === this.name);
  }

  /** Why the kubeconfig offers nothing to choose. */
  get problem(): string | undefined {
    return this.contexts?.failure?.message;
  }

  load(): Promise<void> {
    return this.loading ?? this.reload();
  }

  /** The target, for a command that needs one. If there is none it asks, or says why it cannot. */
  async require(): Promise<ClusterTarget | undefined> {
    await this.load();
    return this.target ?? this.choose();
  }

  async choose(): Promise<ClusterTarget | undefined> {
    await this.reload();
    if (this.contexts === undefined || this.contexts.targets.length === 0) {
      const reason = this.problem ?? needsTrust;
      showWarning(reason);
      return undefined;
    }
    const items = this.contexts.targets.map(({ context, namespace, server }) => ({
      context,
      label: withoutIcons(context),
      description: withoutIcons(`${namespace} · ${server}`),
      iconPath: new vscode.ThemeIcon(context === this.name ? "check" : "blank"),
    }));
    const picked = await vscode.window.showQuickPick(items, {
      title: "Kubernetes Context",
      placeHolder: "For this workspace only; kubectl's current context stays as it is",
      matchOnDescription: true,
    });
    if (picked === undefined) return undefined;
    await this.moveTo(picked.context);
    return this.target;
  }

  /** Chooses a context that the user was on before, provided that it still names that server. */
  async returnTo(cluster: Cluster): Promise<boolean> {
    await this.reload();
    const isOffered = this.contexts?.targets.some((target) => isOn(target, cluster)) ?? false;
    if (isOffered && this.name !== cluster.context) await this.moveTo(cluster.context);
    return isOffered;
  }

  dispose(): void {
    this.fileWatchers?.dispose();
    this.subscriptions.dispose();
  }

  private async moveTo(context: string): Promise<void> {
    this.name = context;
    this.changed.fire();
    await this.memory.update(chosenKey, context);
  }

  private keepUp(): void {
    if (this.loading !== undefined) void this.reload();
  }

  /** Every way to a cluster starts with a target, so this is the one gate for workspace trust. */
  private reload(): Promise<void> {
    if (!vscode.workspace.isTrusted) return Promise.resolve();
    const kubeconfig = userSetting(kubeconfigSetting);
    const loading: Promise<void> = this.client
      .sendRequest(contextsRequest, { kubeconfig })
      .catch((): Contexts => {
        const message = "The language server is not running; see the KubeVela output.";
        return { files: [], targets: [], failure: { kind: "kubeconfig", message } };
      })
      .then((contexts) => (this.loading === loading ? this.accept(contexts) : this.loading));
    this.loading = loading;
    return loading;
  }

  private accept(contexts: Contexts): void {
    if (isDeepStrictEqual(contexts, this.contexts)) return;
    if (!isDeepStrictEqual(contexts.files, this.contexts?.files)) {
      this.fileWatchers?.dispose();
      this.fileWatchers = vscode.Disposable.from(...contexts.files.map((file) => this.watch(file)));
    }
    this.contexts = contexts;
    this.name ??= contexts.current;
    this.changed.fire();
  }

  private watch(file: string): vscode.Disposable {
    const pattern = new vscode.RelativePattern(vscode.Uri.file(path.dirname(file)), path.basename(file));
    const watcher = vscode.workspace.createFileSystemWatcher(pattern);
    for (const on of [watcher.onDidCreate, watcher.onDidChange, watcher.onDidDelete]) on(() => this.keepUp());
    return watcher;
  }
}
