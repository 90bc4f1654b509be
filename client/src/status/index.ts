/** The language status: the server's state, and what the active file is checked against. */
import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";
import { type LanguageClient, State } from "vscode-languageclient/node";
import { type Setup, setupRequest } from "../../../server/src/protocol";
import { needsServer, onPreviewsChanged } from "../server";
import { restartCommand, showOutputCommand, StatusItems } from "./items";

/** The setup changes far less often than the text does. */
const pauseMs = 400;

export function activateStatus(context: vscode.ExtensionContext, client: LanguageClient): void {
  const items = new StatusItems();
  let document: vscode.TextDocument | undefined;
  let setup: Setup | undefined;
  let timer: NodeJS.Timeout | undefined;

  function update(): void {
    const active = vscode.window.activeTextEditor?.document;
    document = active && needsServer(active) ? active : undefined;
    items.show(document?.languageId, client.state, setup);
    clearTimeout(timer);
    timer = setTimeout(() => void ask().catch(() => {}), pauseMs);
  }

  async function ask(): Promise<void> {
    // A request would start the server.
    if (document === undefined || client.state !== State.Running) return;
    const answer = await client.sendRequest(setupRequest, { textDocument: { uri: document.uri.toString() } });
    if (isDeepStrictEqual(answer, setup)) return;
    setup = answer;
    const labels = setup.sources.map(({ label }) => label);
    client.info(`Writing for KubeVela ${setup.version}, with definitions from ${labels.join("; ")}.`);
    items.show(document?.languageId, client.state, setup);
  }

  context.subscriptions.push(
    items,
    new vscode.Disposable(() => clearTimeout(timer)),
    vscode.window.onDidChangeActiveTextEditor(update),
    onPreviewsChanged(update),
    client.onDidChangeState(update),
    vscode.commands.registerCommand(showOutputCommand, () => client.outputChannel.show(true)),
    vscode.commands.registerCommand(restartCommand, () => restart(client)),
  );
  update();
}

async function restart(client: LanguageClient): Promise<void> {
  // A server that hangs misses the deadline for stopping, and is then ended.
  if (client.isRunning()) await client.stop().catch(() => {});
  // The client itself tells the user why a start failed.
  await client.start().catch(() => {});
}
