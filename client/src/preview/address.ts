/** A preview's URI says all that is needed to compute it, so its tab survives a reload of the window. */
import { posix } from "node:path";
import * as vscode from "vscode";
import type { PreviewParams, PreviewPart, PreviewView } from "../../../server/src/protocol";
import { chosenCases } from "./chosen-cases";

export const previewScheme = "kubevela-preview";

export interface PreviewAddress extends PreviewPart {
  source: vscode.Uri;
  view: PreviewView;
}

interface Query extends PreviewPart {
  source: string;
  view: PreviewView;
  /** The manifest's `resourceLabelFormatters` puts this on the tab. */
  title: string;
}

const titles: Record<PreviewView, string> = { output: "Output", schema: "Schema", status: "Status" };

export function previewUri({ source, view, application, placement, stage }: PreviewAddress): vscode.Uri {
  const file = posix.parse(source.path);
  // A tab shows only what follows the last slash.
  const title = `${placement?.replaceAll("/", " › ") ?? titles[view]}: ${file.base}`;
  const query: Query = { source: source.toString(), view, application, placement, stage, title };
  return vscode.Uri.from({
    scheme: previewScheme,
    // The manifest gives a diff its buttons by this name, and a status the language that wraps its lines.
    path: `/${file.name}.${stage ? "trait" : view}.yaml`,
    query: JSON.stringify(query),
  });
}

/** Undefined for any other URI, such as a preview's parent folder, which the editor also asks about. */
export function parsePreviewUri(uri: vscode.Uri): PreviewAddress | undefined {
  if (uri.scheme !== previewScheme || !uri.path.endsWith(".yaml") || uri.query === "") return undefined;
  const { source, view, application, placement, stage } = JSON.parse(uri.query) as Query;
  return { source: vscode.Uri.parse(source), view, application, placement, stage };
}

/** What to ask the server for. The case is no part of the address, so that choosing another keeps the tabs. */
export function previewParams({ source, ...rest }: PreviewAddress): PreviewParams {
  return { textDocument: { uri: source.toString() }, ...rest, ...chosenCases.get(source.toString()) };
}

/** A command may be run while a preview has the focus. */
export function sourceOf(file: vscode.Uri): vscode.Uri {
  return parsePreviewUri(file)?.source ?? file;
}
