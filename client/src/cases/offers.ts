/** The lenses on definitions and cases, and the action on a part of an Application. */
import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import {
  type CaseOffers,
  caseOffersRequest,
  type DefinitionCases,
  previewCaseCommand,
} from "../../../server/src/protocol";
import { registerLenses } from "../code-lenses";
import type { FileContentsTracker } from "../contents";
import { onPreviewsChanged } from "../server";
import { withoutIcons } from "../text";

export const chooseCaseCommand = "kubevela.chooseCase";
export const saveAsCaseCommand = "kubevela.saveAsCase";

const extractCase = vscode.CodeActionKind.RefactorExtract.append("case");

export function offersIn(client: LanguageClient, uri: vscode.Uri): Promise<CaseOffers> {
  return client.sendRequest(caseOffersRequest, { textDocument: { uri: uri.toString() } });
}

export function registerCaseOffers(client: LanguageClient, contents: FileContentsTracker): vscode.Disposable {
  const { protocol2CodeConverter: converter } = client;
  const changed = new vscode.EventEmitter<void>();

  async function provideCodeLenses({ uri }: vscode.TextDocument): Promise<vscode.CodeLens[]> {
    const isCaseFile = /cases\.ya?ml$/i.test(uri.path) && contents.get(uri) !== undefined;
    if (!isCaseFile && !contents.get(uri)?.definitions) return [];
    const { definitions, cases } = await offersIn(client, uri);
    const lens = (range: DefinitionCases["range"], command: vscode.Command): vscode.CodeLens =>
      new vscode.CodeLens(converter.asRange(range), command);
    return [
      ...definitions
        .filter(({ cases, shown }) => cases.length > 0 || shown)
        .map((each) =>
          lens(each.range, {
            title: titleOf(each),
            command: chooseCaseCommand,
            arguments: [uri, each.definition],
          }),
        ),
      ...cases.map(({ range, preview }) =>
        lens(range, { title: "Preview", command: previewCaseCommand, arguments: [preview] }),
      ),
    ];
  }

  async function provideCodeActions(
    { uri }: vscode.TextDocument,
    { start }: vscode.Range,
  ): Promise<vscode.CodeAction[]> {
    if (!contents.get(uri)?.applications) return [];
    const { entries } = await offersIn(client, uri);
    return entries
      .filter(({ range }) => range.start.line <= start.line && start.line <= range.end.line)
      .map(({ range, type }) => {
        const action = new vscode.CodeAction(`Save as a case of ${withoutIcons(type)}…`, extractCase);
        action.command = {
          title: "",
          command: saveAsCaseCommand,
          arguments: [uri, { position: range.start }],
        };
        return action;
      });
  }

  return vscode.Disposable.from(
    changed,
    onPreviewsChanged(() => changed.fire()),
    registerLenses(["cue", "yaml", "json"], provideCodeLenses, changed.event),
    vscode.languages.registerCodeActionsProvider(
      ["yaml", "json"],
      { provideCodeActions },
      { providedCodeActionKinds: [extractCase] },
    ),
  );
}

function titleOf({ cases: { length }, shown }: DefinitionCases): string {
  const input =
    shown === undefined ? "the sample" : "name" in shown ? `"${withoutIcons(shown.name)}"` : "a draft";
  return `Previewing ${input}${length > 0 ? ` · ${length} ${length === 1 ? "case" : "cases"}` : ""}`;
}
