/** "Show Impact": whom the edit of a definition breaks, changes or restarts. */
import path from "node:path";
import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import {
  type ImpactBaseline,
  type ImpactParams,
  impactRequest,
  type ImpactResult,
} from "../../../server/src/protocol";
import type { ClusterSession } from "../cluster/session";
import { registerFileCommand } from "../commands";
import type { FileContentsTracker } from "../contents";
import { showError, showWarning } from "../notify";
import { withServerProgress } from "../server-progress";
import { registerUsersLens } from "./code-lens";
import { pickBaseline } from "./pick";
import { ImpactView } from "./view";

export function activateImpact(
  context: vscode.ExtensionContext,
  client: LanguageClient,
  session: ClusterSession,
  contents: FileContentsTracker,
): void {
  const view = new ImpactView(client, contents);
  let last: { file: vscode.Uri; against: ImpactBaseline } | undefined;
  let running: vscode.CancellationTokenSource | undefined;

  async function show(file: vscode.Uri, given?: unknown): Promise<void> {
    // The server reads only what the editor has open.
    await vscode.workspace.openTextDocument(file);
    const against = isBaseline(given)
      ? given
      : await pickBaseline(client, file, session.choice.target?.context);
    if (against === undefined) return;
    if (against.kind !== "file" && !vscode.workspace.isTrusted)
      return showWarning("Git and the cluster need a trusted workspace.");
    const target = against.kind === "cluster" ? await session.choice.require() : session.target;
    if (against.kind === "cluster" && target === undefined) return;

    const textDocument = { uri: client.code2ProtocolConverter.asUri(file) };
    const { changes } = view;
    const result = await ask(
      { textDocument, against, target },
      `Impact of ${path.posix.basename(file.path)}`,
    );
    if (result === undefined) return;
    if ("failure" in result) return showError(result.failure);
    last = { file, against };
    await view.show(result.definitions, view.changes !== changes);
  }

  /** There is no answer if the user cancels, or asks anew. */
  function ask(params: ImpactParams, title: string): Thenable<ImpactResult | undefined> {
    running?.cancel();
    running = new vscode.CancellationTokenSource();
    return withServerProgress(
      client,
      title,
      (workDoneToken, token) => client.sendRequest(impactRequest, { ...params, workDoneToken }, token),
      running,
    );
  }

  context.subscriptions.push(
    view,
    registerUsersLens(client, contents),
    registerFileCommand("kubevela.showImpact", show),
    vscode.commands.registerCommand("kubevela.refreshImpact", () => last && show(last.file, last.against)),
    vscode.commands.registerCommand("kubevela.closeImpact", () => view.close()),
  );
}

/** A menu passes an argument of its own. */
function isBaseline(value: unknown): value is ImpactBaseline {
  return typeof value === "object" && value !== null && "kind" in value;
}
