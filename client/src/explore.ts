/** The command and lens that search a definition for breaking inputs, and the actions on what they find. */
import * as vscode from "vscode";
import { type LanguageClient, LSPErrorCodes, ResponseError } from "vscode-languageclient/node";
import {
  type CaseCommandArguments,
  type Explorable,
  explorablesRequest,
  exploreRequest,
  type ExploreResult,
  previewCaseCommand,
  saveDraftCommand,
} from "../../server/src/protocol";
import { registerLenses } from "./code-lenses";
import { registerFileCommand } from "./commands";
import type { FileContentsTracker } from "./contents";
import { showInfo } from "./notify";
import { withServerProgress } from "./server-progress";
import { withoutLinks } from "./text";

const languages = ["cue", "yaml"];

export function activateExplore(
  context: vscode.ExtensionContext,
  client: LanguageClient,
  contents: FileContentsTracker,
): void {
  const changed = new vscode.EventEmitter<void>();
  const convert = client.protocol2CodeConverter;
  const explorablesIn = async (uri: vscode.Uri): Promise<Explorable[]> =>
    contents.get(uri)?.definitions
      ? client.sendRequest(explorablesRequest, { textDocument: { uri: uri.toString() } })
      : [];

  async function provideCodeLenses({ uri }: vscode.TextDocument): Promise<vscode.CodeLens[]> {
    return (await explorablesIn(uri)).map(
      ({ definition, anchor, result }) =>
        new vscode.CodeLens(convert.asRange(anchor), {
          title: titleOf(result),
          tooltip: result?.summary ?? "Search for properties that break this definition",
          command: "kubevela.explore",
          arguments: [uri, definition],
        }),
    );
  }

  async function provideCodeActions(
    { uri }: vscode.TextDocument,
    range: vscode.Range,
    { diagnostics }: vscode.CodeActionContext,
  ): Promise<vscode.CodeAction[]> {
    return (await explorablesIn(uri)).flatMap(({ definition, result }) => {
      const failures =
        result?.failures.filter((each) => convert.asRange(each.range).intersection(range)) ?? [];
      return failures.flatMap((failure) => {
        const target: CaseCommandArguments = { uri: uri.toString(), definition, case: failure.case };
        const action = (title: string, command: string): vscode.CodeAction => ({
          title: failures.length > 1 ? `${title} (${failure.code})` : title,
          kind: vscode.CodeActionKind.QuickFix,
          // With these two, VS Code lists them before the action that silences the problem.
          diagnostics: diagnostics.filter((each) => each.range.isEqual(convert.asRange(failure.range))),
          isPreferred: true,
          command: { title, command, arguments: [target] },
        });
        return [
          action("Preview the properties that cause this", previewCaseCommand),
          action("Save the properties that cause this as a case", saveDraftCommand),
        ];
      });
    });
  }

  context.subscriptions.push(
    changed,
    contents.onDidChange(() => changed.fire()),
    registerFileCommand("kubevela.explore", async (file, definition) => {
      const explored = await search(client, file, typeof definition === "string" ? definition : undefined);
      changed.fire();
      if (explored) void announce(explored);
    }),
    registerLenses(languages, provideCodeLenses, changed.event),
    vscode.languages.registerCodeActionsProvider(
      languages,
      { provideCodeActions },
      { providedCodeActionKinds: [vscode.CodeActionKind.QuickFix] },
    ),
  );
}

function titleOf(result: ExploreResult | undefined): string {
  if (result === undefined) return "Explore";
  const { failures, reached, branches } = result;
  const count = `${failures.length || "no"} failure${failures.length === 1 ? "" : "s"}`;
  return branches > 0 ? `Explored: ${count}, ${reached} of ${branches} branches` : `Explored: ${count}`;
}

/** Gives nothing if it was cancelled, or overtaken by an edit. */
async function search(
  client: LanguageClient,
  file: vscode.Uri,
  definition: string | undefined,
): Promise<Explorable[] | undefined> {
  await vscode.workspace.openTextDocument(file);
  const params = { textDocument: { uri: file.toString() }, definition };
  try {
    return await withServerProgress(client, "Exploring", (workDoneToken, token) =>
      client.sendRequest(exploreRequest, { ...params, workDoneToken }, token),
    );
  } catch (error) {
    if (!(error instanceof ResponseError && error.code === LSPErrorCodes.ContentModified)) throw error;
    showInfo("Exploring stopped, because the text has changed.");
    return undefined;
  }
}

async function announce(explored: readonly Explorable[]): Promise<void> {
  const results = explored.flatMap(({ result }) => result ?? []);
  const text = results.map(({ summary }) => summary).join(" ") || "This file has no KubeVela definition.";
  const hasProblems = results.some(
    ({ failures, branches, reached }) => failures.length > 0 || reached < branches,
  );
  if (
    await vscode.window.showInformationMessage(withoutLinks(text), ...(hasProblems ? ["Show Problems"] : []))
  )
    await vscode.commands.executeCommand("workbench.actions.view.problems");
}
