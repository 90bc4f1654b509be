/** The connection to the language server, and when it starts. */
import * as vscode from "vscode";
import {
  LanguageClient,
  type MessageSignature,
  type Middleware,
  TransportKind,
} from "vscode-languageclient/node";
import { previewsChangedNotification } from "../../server/src/protocol";
import { withoutWordSuggestions } from "./authoring/no-words";
import { isVelaJson, jsonDocuments } from "./json-documents";
import { currentSettings, section, sendSettingsOnChange } from "./settings";

// Naming the schemes keeps previews, and the old side of a diff, away from the server.
const documentSelector = ["file", "untitled"].flatMap((scheme) => [
  { scheme, language: "cue" },
  { scheme, language: "yaml" },
]);

const previewsChanged = new vscode.EventEmitter<void>();

/** A notification can have only one handler, so its listeners share this event. */
export const onPreviewsChanged = previewsChanged.event;

/** A request that a restart cuts off is no failure to tell the user of. */
class QuietClient extends LanguageClient {
  override handleFailedRequest<T>(
    type: MessageSignature,
    token: vscode.CancellationToken | undefined,
    error: unknown,
    fallback: T,
    ...more: boolean[]
  ): T {
    return this.isRunning() ? super.handleFailedRequest(type, token, error, fallback, ...more) : fallback;
  }
}

/** A client that is not started yet. Sending it a request starts it. */
export function createClient(context: vscode.ExtensionContext, middleware: Middleware): LanguageClient {
  const client = new QuietClient(
    section,
    "KubeVela",
    // The transport adds `--stdio`.
    { module: context.asAbsolutePath("dist/vela-ls.js"), args: ["lsp"], transport: TransportKind.stdio },
    {
      documentSelector,
      initializationOptions: currentSettings,
      middleware: { ...middleware, ...withoutWordSuggestions },
    },
  );
  client.registerFeature(jsonDocuments(client));
  context.subscriptions.push(
    client.onNotification(previewsChangedNotification, () => previewsChanged.fire()),
    sendSettingsOnChange(client),
  );
  return client;
}

/** Most YAML and JSON has nothing to do with KubeVela, so the server waits for a document that does. */
export function startWhenNeeded(client: LanguageClient): vscode.Disposable {
  const listeners = vscode.Disposable.from(
    vscode.workspace.onDidOpenTextDocument(consider),
    vscode.workspace.onDidChangeTextDocument((event) => consider(event.document)),
  );
  function consider(document: vscode.TextDocument): void {
    if (!needsServer(document)) return;
    listeners.dispose();
    // The client itself tells the user why a start failed.
    client.start().catch(() => {});
  }
  vscode.workspace.textDocuments.forEach(consider);
  return listeners;
}

export function needsServer(document: vscode.TextDocument): boolean {
  if (vscode.languages.match(documentSelector, document) === 0) return isVelaJson(document);
  if (/(\/\.vela-ls\.yaml|\.cases\.ya?ml)$/i.test(document.uri.path)) return true;
  return document.languageId === "cue" || isVelaYaml(document);
}

export function isVelaYaml(document: vscode.TextDocument): boolean {
  return document.languageId === "yaml" && document.getText().includes("oam.dev");
}
