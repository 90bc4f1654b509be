import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import type { AppliedResource } from "../../../server/src/protocol";
import { LiveApplications } from "./applications";
import { applicationRow } from "./rows";
import type { TargetChoice } from "./target";
import { withoutLinks } from "../text";
import { ApplicationTree, nodeOf, type TreeNode } from "./tree";

const viewId = "kubevela.applications";

/** The value of the when-clause key `kubevela.cluster.state`, which picks the empty view's text. */
type ViewState =
  "noKubeconfig" | "noContext" | "disconnected" | "connecting" | "noKubeVela" | "stale" | "live";

/** The Applications view. It watches the cluster only while the user is connected and can see it. */
export class ApplicationsView implements vscode.Disposable {
  private readonly applications: LiveApplications;
  private readonly view: vscode.TreeView<TreeNode>;
  private readonly subscriptions: vscode.Disposable;
  private connected = false;
  private shownState?: ViewState;
  /** Applied, and to be revealed once the watch has caught up with it. */
  private awaited?: AppliedResource;
  private readonly connecting = new vscode.EventEmitter<void>();

  readonly onDidConnect = this.connecting.event;

  constructor(
    client: LanguageClient,
    private readonly choice: TargetChoice,
  ) {
    this.applications = new LiveApplications(client);
    const treeDataProvider = new ApplicationTree(this.applications);
    this.view = vscode.window.createTreeView(viewId, { treeDataProvider, showCollapseAll: true });
    this.subscriptions = vscode.Disposable.from(
      this.applications,
      this.view,
      this.connecting,
      this.applications.onDidChange(() => this.draw()),
      this.view.onDidChangeVisibility(() => this.update()),
      choice.onDidChange(() => this.update()),
      vscode.workspace.onDidGrantWorkspaceTrust(() => this.update()),
    );
    this.update();
  }

  /** When connected already, this starts afresh instead of waiting for the next retry. */
  async connect(): Promise<void> {
    if ((await this.choice.require()) === undefined) return;
    if (this.connected) this.applications.restart();
    await this.open();
  }

  disconnect(): void {
    this.connected = false;
    this.update();
  }

  async reveal(application: AppliedResource): Promise<void> {
    this.awaited = application;
    await this.open();
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private async open(): Promise<void> {
    this.connected = true;
    this.connecting.fire();
    this.update();
    if (!this.view.visible) await vscode.commands.executeCommand(`${viewId}.focus`, { preserveFocus: true });
  }

  private update(): void {
    if (this.view.visible) void this.choice.load();
    this.applications.follow(this.connected && this.view.visible ? this.choice.target : undefined);
    this.draw();
  }

  private draw(): void {
    const state = this.state();
    if (state !== this.shownState) {
      this.shownState = state;
      void vscode.commands.executeCommand("setContext", "kubevela.cluster.state", state);
    }
    const context = this.choice.target?.context;
    const namespace = this.applications.state?.namespace;
    this.view.description = namespace === undefined ? context : `${context} / ${namespace}`;
    this.view.message = state === "stale" ? this.staleMessage() : undefined;
    this.revealAwaited();
  }

  private state(): ViewState {
    const { state, all } = this.applications;
    if (this.choice.problem !== undefined) return "noKubeconfig";
    if (this.choice.target === undefined) return "noContext";
    if (!this.connected) return "disconnected";
    if (state === undefined) return "connecting";
    if (state.stale === undefined) return "live";
    return state.stale.kind === "noKubeVela" && all.length === 0 ? "noKubeVela" : "stale";
  }

  private staleMessage(): string {
    const { state, all } = this.applications;
    const lead = all.length > 0 ? "Out of date; reconnecting." : "Not connected; retrying.";
    return withoutLinks(`${lead} ${state?.stale?.message}`);
  }

  private revealAwaited(): void {
    if (this.awaited === undefined) return;
    const { uid, generation } = this.awaited;
    const found = this.applications.all.find((each) => each.uid === uid && each.generation >= generation);
    if (found === undefined) return;
    this.awaited = undefined;
    // Selecting the row would take the colour from its icon.
    const options = { expand: 2, select: false };
    // It fails if the Application goes in the meantime, and then there is nothing to show.
    this.view.reveal(nodeOf(applicationRow(found)), options).then(undefined, () => {});
  }
}
