import * as vscode from "vscode";
import type { AppliedResource } from "../../../server/src/protocol";
import type { LiveApplications } from "./applications";
import type { ClusterSession } from "./session";
import type { TargetChoice } from "./target";
import { withoutLinks } from "../text";
import { ApplicationTree, type TreeNode } from "./tree";

const viewId = "kubevela.applications";

/** The value of the when-clause key `kubevela.cluster.state`, which picks the empty view's text. */
type ViewState =
  "noKubeconfig" | "noContext" | "disconnected" | "connecting" | "noKubeVela" | "stale" | "live";

/** The Applications view. While it is visible it shows all, and those that are expanded in depth. */
export class ApplicationsView implements vscode.Disposable {
  private readonly applications: LiveApplications;
  private readonly choice: TargetChoice;
  private readonly tree: ApplicationTree;
  private readonly view: vscode.TreeView<TreeNode>;
  private readonly subscriptions: vscode.Disposable;
  private shownState?: ViewState;
  /** Applied, and to be revealed once the watch has caught up with it. */
  private awaited?: AppliedResource;

  constructor(private readonly session: ClusterSession) {
    this.applications = session.applications;
    this.choice = session.choice;
    this.tree = new ApplicationTree(this.applications);
    this.view = vscode.window.createTreeView(viewId, { treeDataProvider: this.tree, showCollapseAll: true });
    this.subscriptions = vscode.Disposable.from(
      this.tree,
      this.view,
      this.view.onDidExpandElement(({ element }) => this.toggle(element, true)),
      this.view.onDidCollapseElement(({ element }) => this.toggle(element, false)),
      this.view.onDidChangeVisibility(() => this.update()),
      this.applications.onDidChange(() => this.draw()),
      session.onDidChange(() => this.update()),
      vscode.workspace.onDidGrantWorkspaceTrust(() => this.update()),
    );
    this.update();
  }

  /** When connected already, this starts afresh instead of waiting for the next retry. */
  async connect(): Promise<void> {
    if (this.session.target) this.applications.restart();
    await this.open();
  }

  async reveal(application: AppliedResource): Promise<void> {
    this.awaited = application;
    await this.open();
    this.revealAwaited();
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private async open(): Promise<void> {
    if ((await this.session.connect()) === undefined || this.view.visible) return;
    await vscode.commands.executeCommand(`${viewId}.focus`, { preserveFocus: true });
  }

  private toggle(node: TreeNode, isOpen: boolean): void {
    this.tree.setOpen(node, isOpen);
    this.update();
  }

  private update(): void {
    const { visible } = this.view;
    if (visible) void this.choice.load();
    this.session.show(this, visible ? { applications: this.tree.expanded, others: true } : undefined);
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
    const description = namespace === undefined ? context : `${context} / ${namespace}`;
    const message = state === "stale" ? this.staleMessage() : undefined;
    // Each assignment is sent to the window, and one of the message puts off the tree's refresh.
    if (this.view.description !== description) this.view.description = description;
    if ((this.view.message || undefined) !== message) this.view.message = message;
    this.revealAwaited();
  }

  private state(): ViewState {
    const { state, all } = this.applications;
    if (this.choice.problem !== undefined) return "noKubeconfig";
    if (this.choice.target === undefined) return "noContext";
    if (this.session.target === undefined) return "disconnected";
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
    const node = found && this.tree.rootOf(found);
    if (node === undefined) return;
    this.awaited = undefined;
    // Selecting the row would take the colour from its icon.
    const options = { expand: 2, select: false };
    // It fails if the Application goes in the meantime, and then there is nothing to show.
    this.view.reveal(node, options).then(undefined, () => {});
  }
}
