/** A cluster document's URI. It is stored with its tab and can be a link, so it names no kubeconfig, and reveals nothing. */
import * as vscode from "vscode";
import type { ClusterDocument, DocumentParams } from "../../../server/src/protocol";
import { kubeconfigSetting } from "../cluster/target";
import { userSetting } from "../settings";

export const liveScheme = "kubevela-live";

export function liveUri({ target: { context, server, namespace }, document }: DocumentParams): vscode.Uri {
  // The manifest's `resourceLabelFormatters` puts the title on the tab, which shows only what follows a slash.
  const title = titleOf(document).replaceAll("/", " › ");
  return vscode.Uri.from({
    scheme: liveScheme,
    path: `/${title}.${document.type === "outputs" ? "cue" : "yaml"}`,
    query: JSON.stringify({ target: { context, server, namespace }, document, title }),
  });
}

/** Undefined for any other URI, such as the parent folder. */
export function parseLiveUri(uri: vscode.Uri): DocumentParams | undefined {
  if (uri.scheme !== liveScheme || !/\.(cue|yaml)$/.test(uri.path) || uri.query === "") return undefined;
  const { target, document } = JSON.parse(uri.query) as DocumentParams;
  const kubeconfig = userSetting(kubeconfigSetting);
  return {
    target: { context: target.context, server: target.server, namespace: target.namespace, kubeconfig },
    document,
  };
}

function titleOf(document: ClusterDocument): string {
  if (document.type === "object") return `${document.object.kind} ${document.object.name}`;
  if (document.type === "outputs") return `Outputs of ${document.step ?? document.application.name}`;
  return document.part === "objects" ? `Objects of ${document.revision}` : document.revision;
}
