/** A preview's URI says all that is needed to compute it, so its tab survives a reload of the window. */
import { posix } from "node:path";
import * as vscode from "vscode";
import type { PreviewView } from "../../../server/src/protocol";

export const previewScheme = "kubevela-preview";

export interface PreviewAddress {
  source: vscode.Uri;
  view: PreviewView;
}

interface Query {
  source: string;
  view: PreviewView;
  /** The manifest's `resourceLabelFormatters` puts this on the tab. */
  title: string;
}

const titles: Record<PreviewView, string> = { output: "Output", schema: "Schema", status: "Status" };

export function previewUri({ source, view }: PreviewAddress): vscode.Uri {
  const file = posix.parse(source.path);
  const query: Query = { source: source.toString(), view, title: `${titles[view]}: ${file.base}` };
  return vscode.Uri.from({
    scheme: previewScheme,
    path: `/${file.name}.${view}.yaml`,
    query: JSON.stringify(query),
  });
}

/** Undefined for any other URI, such as a preview's parent folder, which the editor also asks about. */
export function parsePreviewUri(uri: vscode.Uri): PreviewAddress | undefined {
  if (uri.scheme !== previewScheme || !uri.path.endsWith(".yaml") || uri.query === "") return undefined;
  const { source, view } = JSON.parse(uri.query) as Query;
  return { source: vscode.Uri.parse(source), view };
}
