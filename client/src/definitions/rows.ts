/** The rows of the Definitions view: kinds, then names, then all else that has the name. */
import * as vscode from "vscode";
import type { DefinitionName, ListedDefinition } from "../../../server/src/protocol";
import { downloadCommand } from "./download";

export interface Row extends vscode.TreeItem {
  readonly children?: Row[];
}

const headings: Readonly<Record<DefinitionName["kind"], string>> = {
  component: "Components",
  trait: "Traits",
  policy: "Policies",
  "workflow-step": "Workflow Steps",
  workload: "Workloads",
};

const icons: Readonly<Record<ListedDefinition["source"]["kind"], string>> = {
  workspace: "file-code",
  path: "folder-library",
  cluster: "server-environment",
  chart: "package",
};

const { Collapsed, Expanded, None } = vscode.TreeItemCollapsibleState;

export function rowsOf(names: readonly DefinitionName[]): Row[] {
  const kinds = Object.entries(headings).flatMap(([kind, label]): Row[] => {
    const children = names.filter((each) => each.kind === kind).map(nameRow);
    if (children.length === 0) return [];
    const collapsibleState = kind === "component" ? Expanded : Collapsed;
    return [{ id: kind, label, description: String(children.length), collapsibleState, children }];
  });
  // With no rows at all, the view's own text makes the offer.
  const lacksBuiltIns = names.length > 0 && !names.some(({ name }) => name === "webservice");
  return lacksBuiltIns ? [...kinds, downloadRow()] : kinds;
}

function nameRow({ kind, name, hit, others }: DefinitionName): Row {
  const id = `${kind}/${name}`;
  const children = others.map((each, index) => ({
    ...definitionRow(each, each.revision === undefined ? name : `${name}@v${each.revision}`),
    id: `${id}/${index}`,
    description: `${each.isSnapshot ? "revision" : "not used"} · ${sourceOf(each)}`,
  }));
  const row = hit ? definitionRow(hit, name) : { label: name, description: "not used here" };
  return { ...row, id, children, collapsibleState: children.length > 0 ? Collapsed : None };
}

function definitionRow(definition: ListedDefinition, label: string): Row {
  const { location, source, description } = definition;
  const uri = vscode.Uri.parse(location.uri);
  const start = new vscode.Position(location.range.start.line, location.range.start.character);
  return {
    label,
    description: sourceOf(definition),
    tooltip: [description, `From ${source.label}`].filter(Boolean).join("\n"),
    iconPath: new vscode.ThemeIcon(icons[source.kind]),
    command: {
      title: "Open",
      command: "vscode.open",
      arguments: [uri, { selection: new vscode.Range(start, start) }],
    },
  };
}

function sourceOf({ source, location }: ListedDefinition): string {
  return source.kind === "workspace"
    ? vscode.workspace.asRelativePath(vscode.Uri.parse(location.uri))
    : source.label.replace(/^the /, "");
}

function downloadRow(): Row {
  const label = "Download built-in definitions";
  return {
    label,
    iconPath: new vscode.ThemeIcon("cloud-download"),
    command: { title: label, command: downloadCommand },
  };
}
