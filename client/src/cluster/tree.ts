import * as vscode from "vscode";
import type { ApplicationName, ApplicationSummary } from "../../../server/src/protocol";
import type { Changes, LiveApplications } from "./applications";
import { uniqueIds } from "./ids";
import { looks } from "./looks";
import { applicationRow, type Row } from "./rows";
import type { Subject } from "./subject";
import { oneLine } from "./wording";

export interface TreeNode {
  readonly id: string;
  readonly row: Row;
  readonly subject?: Subject;
  readonly parent?: TreeNode;
}

/** VS Code refreshes a node by its identity, so an Application's is changed in place. */
interface Root extends TreeNode {
  row: Row;
  subject: Subject;
}

export class ApplicationTree implements vscode.TreeDataProvider<TreeNode>, vscode.Disposable {
  private readonly roots = new Map<string, Root>();
  /** The ids of the open rows, by Application. VS Code forgets them whenever the watch drops it. */
  private readonly opened = new Map<string, { name: ApplicationName; ids: Set<string> }>();
  private readonly changed = new vscode.EventEmitter<TreeNode[] | undefined>();
  private readonly subscriptions: vscode.Disposable;
  private isStale = false;

  readonly onDidChangeTreeData = this.changed.event;

  constructor(private readonly applications: LiveApplications) {
    this.subscriptions = vscode.Disposable.from(
      this.changed,
      applications.onDidChange((changes) => this.accept(changes)),
    );
  }

  get expanded(): ApplicationName[] {
    return [...this.opened].filter(([uid, { ids }]) => ids.has(uid)).map(([, { name }]) => name);
  }

  rootOf({ uid }: ApplicationSummary): TreeNode | undefined {
    return this.roots.get(uid);
  }

  setOpen(node: TreeNode, isOpen: boolean): void {
    const { uid, namespace, name } = applicationOf(node);
    const entry = this.opened.get(uid) ?? { name: { namespace, name }, ids: new Set() };
    if (isOpen) entry.ids.add(node.id);
    else entry.ids.delete(node.id);
    if (entry.ids.size > 0) this.opened.set(uid, entry);
    else this.opened.delete(uid);
  }

  getChildren(parent?: TreeNode): TreeNode[] {
    if (parent === undefined)
      return [...this.roots.values()].sort((a, b) =>
        compareNames(a.subject.application, b.subject.application),
      );
    const { target } = this.applications;
    const idFor = uniqueIds();
    return parent.row.children.map((row) => ({
      id: parent.id + idFor(row.key),
      row,
      subject: target && row.part && { target, ...row.part },
      parent,
    }));
  }

  getParent(node: TreeNode): TreeNode | undefined {
    return node.parent;
  }

  getTreeItem(node: TreeNode): vscode.TreeItem {
    const { id, row } = node;
    const { icon, colour } =
      "health" in row.sign ? looks[row.sign.health] : { ...row.sign, colour: "icon.foreground" };
    const { Collapsed, Expanded, None } = vscode.TreeItemCollapsibleState;
    const isOpen = this.opened.get(applicationOf(node).uid)?.ids.has(id);
    const tooltip = this.isStale ? `${row.tooltip}\nOut of date` : row.tooltip;
    return {
      id,
      label: row.label,
      description: row.description && oneLine(row.description),
      // A string, unlike a MarkdownString, is shown as it is.
      tooltip,
      contextValue: row.abilities?.join(" "),
      iconPath: new vscode.ThemeIcon(
        icon,
        new vscode.ThemeColor(this.isStale ? "disabledForeground" : colour),
      ),
      collapsibleState: row.children.length === 0 ? None : isOpen ? Expanded : Collapsed,
      accessibilityInformation: { label: tooltip },
    };
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  /** Only the Applications that have changed are drawn again, unless the list itself has. */
  private accept({ changed, removed }: Changes): void {
    const { target, state } = this.applications;
    const isStale = state?.stale !== undefined;
    let isWhole = removed.length > 0 || isStale !== this.isStale;
    this.isStale = isStale;
    for (const uid of removed) this.roots.delete(uid);

    const touched: Root[] = [];
    for (const application of changed) {
      if (target === undefined) continue;
      const fresh = {
        id: application.uid,
        row: applicationRow(application),
        subject: { target, application },
      };
      const known = this.roots.get(application.uid);
      if (known) touched.push(Object.assign(known, fresh));
      else this.roots.set(application.uid, fresh);
      isWhole ||= known === undefined;
    }
    for (const [uid, { name }] of this.opened) {
      const { summary, isAbsent } = this.applications.find(name);
      if (isAbsent || (summary && summary.uid !== uid)) this.opened.delete(uid);
    }
    if (isWhole) this.changed.fire(undefined);
    else if (touched.length > 0) this.changed.fire(touched);
  }
}

function applicationOf(node: TreeNode): ApplicationSummary {
  return node.parent ? applicationOf(node.parent) : (node as Root).subject.application;
}

export function compareNames(a: ApplicationName, b: ApplicationName): number {
  return a.namespace.localeCompare(b.namespace) || a.name.localeCompare(b.name);
}
