/** What the client adds to writing definitions and Applications: creating, importing, converting, formatting and commenting. */
import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { registerFileCommand } from "../commands";
import { registerClientCommands } from "./client-commands";
import { convertDefinition } from "./convert";
import { offerFieldSnippets } from "./field-snippets";
import { offerFileSnippets } from "./file-snippets";
import { formatEmbedded } from "./format";
import { importClipboard, importFromEditor } from "./import";
import { indentOnEnter } from "./indent";
import { type Answers, newApplication, newDefinition } from "./new-file";
import { toggleLineComment } from "./toggle-comment";

const kindsByCommand = {
  "kubevela.newComponent": "Component",
  "kubevela.newTrait": "Trait",
  "kubevela.newPolicy": "Policy",
  "kubevela.newWorkflowStep": "WorkflowStep",
  "kubevela.newWorkload": "Workload",
} as const;

export function activateAuthoring(context: vscode.ExtensionContext, client: LanguageClient): void {
  context.subscriptions.push(
    vscode.commands.registerCommand("kubevela.newApplication", newApplication),
    ...Object.entries(kindsByCommand).map(([command, kind]) =>
      vscode.commands.registerCommand(command, (given?: Answers) => newDefinition(kind, given)),
    ),
    registerFileCommand("kubevela.convertDefinition", (file) => convertDefinition(client, file)),
    registerFileCommand("kubevela.formatEmbeddedCue", (file) => formatEmbedded(client, file)),
    vscode.commands.registerCommand("kubevela.importManifests", () => importFromEditor(client)),
    vscode.commands.registerCommand("kubevela.importClipboard", () => importClipboard(client)),
    vscode.commands.registerCommand("kubevela.toggleLineComment", toggleLineComment),
    offerFileSnippets(),
    offerFieldSnippets(client),
    indentOnEnter(),
    registerClientCommands(client),
  );
}
