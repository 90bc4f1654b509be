/** The language server: it ties the protocol to the workspace and the features. */
import path from "node:path";
import { inspect } from "node:util";
import { type InitializeResult, TextDocuments, TextDocumentSyncKind } from "vscode-languageserver/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import { version } from "../../../package.json";
import { createCore } from "../host/core";
import { uriOf } from "../host/disk";
import { keepHeapSmall } from "../host/small-heap";
import { fileContentsNotification, previewsChangedNotification } from "../protocol";
import { languageOf } from "../workspace/files";
import { caseInputHandlers } from "./case-inputs";
import { catalogHandlers } from "./catalog";
import { ChosenCases } from "./chosen-cases";
import { clusterHandlers } from "./cluster";
import { codeActionHandlers } from "./code-actions";
import { connect } from "./connection";
import { DiagnosticsPublisher } from "./diagnostics";
import { importHandlers } from "./import";
import { exploreHandlers } from "./explore";
import { languageHandlers } from "./language";
import { liveHandlers } from "./live";
import { navigationHandlers } from "./navigation";
import { previewHandlers } from "./previews";
import { provenanceHandlers } from "./provenance";
import { Revisions } from "./revisions";
import { rewritingHandlers } from "./rewriting";
import type { Handlers, Shell } from "./shell";
import { snippetHandlers } from "./snippets";
import { structureHandlers } from "./structure";
import { testingHandlers } from "./testing";
import { workflowHandlers } from "./workflow";
import { WorkspaceSync } from "./workspace-sync";

const handlers: readonly Handlers[] = [
  caseInputHandlers,
  catalogHandlers,
  clusterHandlers,
  codeActionHandlers,
  importHandlers,
  exploreHandlers,
  languageHandlers,
  navigationHandlers,
  structureHandlers,
  previewHandlers,
  provenanceHandlers,
  liveHandlers,
  rewritingHandlers,
  snippetHandlers,
  testingHandlers,
  workflowHandlers,
];

/** A hover that came with an edit is answered before the client is told to ask for previews. */
const announcementMilliseconds = 3;

export function serve(engineFolder: string): void {
  keepHeapSmall();
  const { connection, onShutdown } = connect();
  const documents = new TextDocuments(TextDocument);
  const { core, workspace } = createCore(engineFolder, { savesMemory: true });
  const revisions = new Revisions(core, workspace);
  const diagnostics = new DiagnosticsPublisher(
    connection,
    documents,
    workspace,
    revisions,
    uriOf(path.join(engineFolder, "../docs/rules")),
  );
  process.on("unhandledRejection", (error) => connection.console.error(inspect(error)));

  const listeners: (() => void)[] = [];
  let announcement: NodeJS.Timeout | undefined;
  function changed(uri?: string): void {
    revisions.advance();
    diagnostics.refresh(uri);
    announcement ??= setTimeout(() => {
      announcement = undefined;
      void connection.sendNotification(previewsChangedNotification, undefined);
    }, announcementMilliseconds);
    for (const listener of listeners) listener();
  }

  const shell: Shell = {
    connection,
    documents,
    workspace,
    revisions,
    diagnostics,
    chosenCases: new ChosenCases(workspace),
    liveInputs: new Map(),
    changed,
    onChanged: (listener) => listeners.push(listener),
    onShutdown,
    client: {},
  };
  const capabilities = handlers.map((register) => register(shell));
  const sync = new WorkspaceSync(connection, workspace, changed);
  connection.onInitialize((params): InitializeResult => {
    Object.assign(shell.client, params.capabilities);
    connection.console.info(`vela-ls ${version} runs on Node ${process.version}, ${process.platform}.`);
    sync.start(params);
    return {
      serverInfo: { name: "vela-ls", version },
      capabilities: {
        textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental },
        workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
        ...capabilities.reduce((all, each) => ({ ...all, ...each }), {}),
      },
    };
  });

  const announced = new Map<string, string>();
  documents.onDidChangeContent(({ document }) => {
    const { uri, languageId } = document;
    const file = workspace.open(uri, document.getText(), languageId === "cue" ? "cue" : languageOf(uri));
    const workflows = file.referables.filter(({ kind }) => kind === "Workflow").length;
    const contents = {
      uri,
      definitions: file.definitions.length,
      applications: file.applications.length,
      ...(workflows > 0 && { workflows }),
    };
    if (announced.get(uri) !== JSON.stringify(contents))
      void connection.sendNotification(fileContentsNotification, contents);
    announced.set(uri, JSON.stringify(contents));
    changed(uri);
  });
  documents.onDidOpen(({ document }) => void sync.opened(document.uri));
  documents.onDidClose(({ document: { uri } }) => {
    announced.delete(uri);
    diagnostics.clear(uri);
    void sync.closed(uri);
  });

  documents.listen(connection);
  connection.listen();
}
