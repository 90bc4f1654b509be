/** Previews of a definition's cases, and "Save as Case". */
import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import {
  type CaseCommandArguments,
  previewCaseCommand,
  saveDraftCommand,
} from "../../../server/src/protocol";
import { registerFileCommand } from "../commands";
import type { FileContentsTracker } from "../contents";
import { sourceOf } from "../preview/address";
import { showCaseButtons } from "./buttons";
import { chooseCaseCommand, registerCaseOffers, saveAsCaseCommand } from "./offers";
import { saveAsCase, saveCase } from "./save";
import { CaseSwitch } from "./switch";

export function activateCases(
  context: vscode.ExtensionContext,
  client: LanguageClient,
  contents: FileContentsTracker,
): void {
  const cases = new CaseSwitch(client, context.workspaceState);
  context.subscriptions.push(
    cases,
    showCaseButtons(contents),
    registerCaseOffers(client, contents),
    registerFileCommand(chooseCaseCommand, (file, definition) =>
      cases.ask(sourceOf(file), typeof definition === "string" ? definition : undefined),
    ),
    vscode.commands.registerCommand(previewCaseCommand, ({ uri, ...input }: CaseCommandArguments) =>
      cases.show(vscode.Uri.parse(uri), input),
    ),
    registerFileCommand(saveAsCaseCommand, (file, options) =>
      saveAsCase(client, contents, cases, file, options ?? {}),
    ),
    vscode.commands.registerCommand(
      saveDraftCommand,
      ({ uri, name, ...input }: CaseCommandArguments & { name?: string }) =>
        saveCase(client, cases, { textDocument: { uri }, ...input }, name),
    ),
  );
}
