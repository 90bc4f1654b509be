/** The rows of the Impact view. */
import * as vscode from "vscode";
import type { LanguageClient, Location } from "vscode-languageclient/node";
import {
  type ApplicationImpact,
  type DefinitionImpact,
  type ImpactReason,
  type ImpactVerdict,
  impactVerdicts,
  type ParameterChangeKind,
} from "../../../server/src/protocol";

export interface Row extends vscode.TreeItem {
  readonly children?: Row[];
}

/** What the rows link to. */
export interface Links {
  readonly convert: LanguageClient["protocol2CodeConverter"];
  /** A document with this text. */
  documentOf(name: string, text: string): vscode.Uri;
}

const { Collapsed, Expanded, None } = vscode.TreeItemCollapsibleState;

const icon = (id: string, colour?: string): vscode.ThemeIcon =>
  new vscode.ThemeIcon(id, colour === undefined ? undefined : new vscode.ThemeColor(colour));

const error = icon("error", "problemsErrorIcon.foreground");
const warning = icon("warning", "problemsWarningIcon.foreground");

const verdicts: Readonly<
  Record<ImpactVerdict, { label: string; iconPath: vscode.ThemeIcon; isOpen?: boolean }>
> = {
  breaks: { label: "Would break", iconPath: error, isOpen: true },
  restarts: {
    label: "Would restart pods",
    iconPath: icon("debug-restart", "problemsWarningIcon.foreground"),
    isOpen: true,
  },
  changes: { label: "Would change", iconPath: icon("diff"), isOpen: true },
  warned: { label: "Unchanged, with a warning", iconPath: warning, isOpen: true },
  unchecked: { label: "Cannot be checked here", iconPath: icon("question") },
  alreadyBroken: { label: "Already broken", iconPath: icon("circle-slash") },
  unchanged: { label: "Unchanged", iconPath: icon("check") },
};

const changes: Readonly<Record<ParameterChangeKind, [string, vscode.ThemeIcon]>> = {
  removed: ["removed", warning],
  required: ["newly required", warning],
  narrowed: ["narrowed", warning],
  default: ["default changed", icon("diff-modified")],
  widened: ["widened", icon("diff-added")],
  added: ["added", icon("diff-added")],
};

export function rowsOf(definitions: readonly DefinitionImpact[], links: Links): Row[] {
  return definitions.map(({ name, against, location, reasons, parameters, applications }) => {
    const ofParameters = parameters.map(({ kind, path, detail, location }): Row => {
      const [word, iconPath] = changes[kind];
      const description = `${word}: ${detail}`;
      return {
        label: path,
        description,
        tooltip: `${path} ${description}`,
        iconPath,
        command: opening(location, links),
      };
    });
    const groups = impactVerdicts.flatMap((verdict) => {
      const { isOpen, ...look } = verdicts[verdict];
      const own = applications.filter((each) => each.verdict === verdict);
      return group(
        look,
        own.map((each) => applicationRow(each, against, links)),
        isOpen,
      );
    });
    const isUnused = applications.length === 0 && reasons.every(({ severity }) => severity === "info");
    return {
      label: name,
      description: `against ${against}`,
      collapsibleState: Expanded,
      command: opening(location, links),
      children: [
        ...reasons.map((each) => reasonRow(each, links)),
        ...group({ label: "Parameters", iconPath: icon("symbol-parameter") }, ofParameters, true),
        ...(isUnused ? [{ label: "No Application uses it.", iconPath: icon("info") }] : groups),
      ],
    };
  });
}

function group(look: vscode.TreeItem, children: Row[], isOpen = false): Row[] {
  const collapsibleState = isOpen ? Expanded : Collapsed;
  return children.length > 0
    ? [{ ...look, description: String(children.length), collapsibleState, children }]
    : [];
}

function applicationRow(
  { name, namespace, location, verdict, reasons, diff }: ApplicationImpact,
  against: string,
  links: Links,
): Row {
  const sides = diff && [diff.before, diff.after].map((text) => links.documentOf(name, text));
  return {
    label: name,
    description: location
      ? vscode.workspace.asRelativePath(links.convert.asUri(location.uri))
      : `${namespace}, on the cluster`,
    tooltip: [name, ...reasons.map(({ message }) => message)].join("\n"),
    iconPath: icon(location ? "file" : "cloud"),
    collapsibleState: reasons.length === 0 ? None : verdict === "breaks" ? Expanded : Collapsed,
    command: sides
      ? {
          title: "Show the Diff",
          command: "vscode.diff",
          arguments: [...sides, `${name}: ${against} ↔ edited`],
        }
      : opening(reasons[0]?.location ?? location, links),
    children: reasons.map((each) => reasonRow({ ...each, location: each.location ?? location }, links)),
  };
}

function reasonRow({ severity, message, location }: ImpactReason, links: Links): Row {
  const iconPath = severity === "error" ? error : severity === "warning" ? warning : icon("info");
  return { label: message, tooltip: message, iconPath, command: opening(location, links) };
}

function opening(location: Location | undefined, { convert }: Links): vscode.Command | undefined {
  if (location === undefined) return undefined;
  const { uri, range } = convert.asLocation(location);
  return { title: "Open", command: "vscode.open", arguments: [uri, { selection: range }] };
}
