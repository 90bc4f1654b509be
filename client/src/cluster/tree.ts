import * as vscode from "vscode";
import type { Health } from "../../../server/src/protocol";
import type { LiveApplications } from "./applications";
import { applicationRow, type Row } from "./rows";

export interface TreeNode {
  readonly id: string;
  readonly row: Row;
  readonly parent?: TreeNode;
}

/** Each health has a shape of its own, so that colour is never the only sign. */
const icons: Record<Health, [icon: string, colour: string]> = {
  healthy: ["pass-filled", "testing.iconPassed"],
  unhealthy: ["warning", "problemsWarningIcon.foreground"],
  progressing: ["sync", "charts.blue"],
  suspended: ["debug-pause", "charts.yellow"],
  terminated: ["debug-stop", "descriptionForeground"],
  failed: ["error", "problemsErrorIcon.foreground"],
  deleting: ["trash", "descriptionForeground"],
  undeployed: ["pinned", "problemsWarningIcon.foreground"],
  unreachable: ["debug-disconnect", "problemsWarningIcon.foreground"],
  unknown: ["circle-large-outline", "descriptionForeground"],
};

export class ApplicationTree implements vscode.TreeDataProvider<TreeNode> {
  readonly onDidChangeTreeData: vscode.Event<void>;

  constructor(private readonly applications: LiveApplications) {
    this.onDidChangeTreeData = applications.onDidChange;
  }

  getChildren(parent?: TreeNode): TreeNode[] {
    const rows =
      parent?.row.children ??
      this.applications.all
        .sort((a, b) => a.namespace.localeCompare(b.namespace) || a.name.localeCompare(b.name))
        .map(applicationRow);
    return rows.map((row) => nodeOf(row, parent));
  }

  getParent(node: TreeNode): TreeNode | undefined {
    return node.parent;
  }

  getTreeItem({ id, row }: TreeNode): vscode.TreeItem {
    const stale = this.applications.state?.stale !== undefined;
    const [icon, colour] = icons[row.health];
    const { Collapsed, None } = vscode.TreeItemCollapsibleState;
    return {
      id,
      label: row.label,
      description: row.description,
      // A string, unlike a MarkdownString, is shown as it is.
      tooltip: row.tooltip,
      contextValue: row.kind,
      iconPath: new vscode.ThemeIcon(icon, new vscode.ThemeColor(stale ? "disabledForeground" : colour)),
      collapsibleState: row.children.length > 0 ? Collapsed : None,
      accessibilityInformation: { label: stale ? `${row.tooltip}\nOut of date` : row.tooltip },
    };
  }
}

export function nodeOf(row: Row, parent?: TreeNode): TreeNode {
  return { id: `${parent?.id ?? ""}/${row.key}`, row, parent };
}
