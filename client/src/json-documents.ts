/**
 * Hands the server those JSON documents that are KubeVela's, one by one. A selector for all JSON would send it
 * every lock file, and make it a rival of the editor's own formatter and outline.
 */
import * as vscode from "vscode";
import {
  CodeActionRequest,
  CompletionRequest,
  DefinitionRequest,
  DidChangeTextDocumentNotification,
  DidCloseTextDocumentNotification,
  DidOpenTextDocumentNotification,
  HoverRequest,
  type LanguageClient,
  ReferencesRequest,
  RenameRequest,
  type ServerCapabilities,
  type StaticFeature,
  TextDocumentSyncKind,
} from "vscode-languageclient/node";

export function isVelaJson(document: vscode.TextDocument): boolean {
  return (
    document.languageId === "json" &&
    ["file", "untitled"].includes(document.uri.scheme) &&
    /"apiVersion"\s*:\s*"core\.oam\.dev\//.test(document.getText())
  );
}

/** A feature, because the client forgets its registrations whenever the server starts again. */
export function jsonDocuments(client: LanguageClient): StaticFeature {
  let listeners: vscode.Disposable | undefined;
  return {
    fillClientCapabilities() {},
    initialize(capabilities) {
      const known = new Set<string>();
      function consider(document: vscode.TextDocument): void {
        const id = document.uri.toString();
        if (known.has(id) || !isVelaJson(document)) return;
        known.add(id);
        // After the event, or the server would get a change that the opened text already has.
        queueMicrotask(() => register(client, document.uri, capabilities));
      }
      vscode.workspace.textDocuments.forEach(consider);
      listeners = vscode.Disposable.from(
        vscode.workspace.onDidOpenTextDocument(consider),
        vscode.workspace.onDidChangeTextDocument(({ document }) => consider(document)),
      );
    },
    getState: () => ({ kind: "static" }),
    clear: () => void listeners?.dispose(),
  };
}

function register(client: LanguageClient, uri: vscode.Uri, capabilities: ServerCapabilities): void {
  const pattern = uri.fsPath.replace(/[*?[\]{}]/g, "?");
  const documentSelector = [{ scheme: uri.scheme, language: "json", pattern }];
  const id = uri.toString();
  const plain = { id, registerOptions: { documentSelector } };
  const withOptions = <T extends object>(
    options?: T,
  ): { id: string; registerOptions: T & typeof plain.registerOptions } => ({
    id,
    registerOptions: { ...(options as T), documentSelector },
  });
  client.getFeature(DidOpenTextDocumentNotification.method).register(plain);
  client
    .getFeature(DidChangeTextDocumentNotification.method)
    .register(withOptions({ syncKind: TextDocumentSyncKind.Incremental }));
  client.getFeature(DidCloseTextDocumentNotification.method).register(plain);
  client.getFeature(CompletionRequest.method).register(withOptions(capabilities.completionProvider));
  client.getFeature(HoverRequest.method).register(plain);
  client.getFeature(CodeActionRequest.method).register(plain);
  client.getFeature(DefinitionRequest.method).register(plain);
  client.getFeature(ReferencesRequest.method).register(plain);
  client.getFeature(RenameRequest.method).register(withOptions({ prepareProvider: true }));
}
