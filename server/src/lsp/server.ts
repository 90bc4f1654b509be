/** The language server: it ties the protocol to the workspace and the features. */
import { inspect } from "node:util";
import {
  createConnection,
  type InitializeResult,
  TextDocuments,
  TextDocumentSyncKind,
} from "vscode-languageserver/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import { version } from "../../../package.json";
import { manifests } from "../features/manifests";
import { createCore } from "../host/core";
import { fileContentsNotification, previewsChangedNotification } from "../protocol";
import { languageOf } from "../workspace/files";
import { registerCluster } from "./cluster";
import { DiagnosticsPublisher } from "./diagnostics";
import { languageHandlers } from "./language";
import { previewHandlers } from "./previews";
import { Revisions } from "./revisions";
import type { Handlers, Shell } from "./shell";
import { WorkspaceSync } from "./workspace-sync";

const handlers: readonly Handlers[] = [languageHandlers, previewHandlers];

export function serve(engineFolder: string): void {
  const connection = createConnection(process.stdin, process.stdout);
  const documents = new TextDocuments(TextDocument);
  const { core, workspace } = createCore(engineFolder);
  const revisions = new Revisions(core, workspace);
  const diagnostics = new DiagnosticsPublisher(connection, documents, workspace, revisions);
  process.on("unhandledRejection", (error) => connection.console.error(inspect(error)));

  function changed(uri?: string): void {
    revisions.advance();
    diagnostics.refresh(uri);
    void connection.sendNotification(previewsChangedNotification, undefined);
  }

  const shell: Shell = { connection, documents, workspace, revisions, changed };
  const capabilities = handlers.reduce((all, register) => ({ ...all, ...register(shell) }), {});
  const sync = new WorkspaceSync(connection, workspace, changed);
  connection.onInitialize((params): InitializeResult => {
    sync.start(params);
    return {
      serverInfo: { name: "vela-ls", version },
      capabilities: {
        textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental },
        workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
        ...capabilities,
      },
    };
  });

  const announced = new Map<string, string>();
  documents.onDidChangeContent(({ document }) => {
    const { uri, languageId } = document;
    const file = workspace.open(uri, document.getText(), languageId === "cue" ? "cue" : languageOf(uri));
    const contents = { uri, definitions: file.definitions.length, applications: file.applications.length };
    if (announced.get(uri) !== JSON.stringify(contents))
      void connection.sendNotification(fileContentsNotification, contents);
    announced.set(uri, JSON.stringify(contents));
    changed(uri);
  });
  documents.onDidClose(({ document: { uri } }) => {
    announced.delete(uri);
    diagnostics.clear(uri);
    void sync.closed(uri);
  });

  const cluster = registerCluster(connection, {
    manifests: (uri) =>
      revisions.onNewest(async (core) => {
        const file = workspace.file(uri);
        return file ? manifests(core, file) : { problems: [] };
      }),
  });
  connection.onShutdown(() => cluster.dispose());

  documents.listen(connection);
  connection.listen();
}
