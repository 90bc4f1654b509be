import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { applyPlanRequest, definitionCacheName } from "../../../server/src/protocol";
import { registerLenses } from "../code-lenses";
import { type FileContentsTracker, holdsResources } from "../contents";
import { withoutIcons } from "../text";
import { diffCommand } from "./diff";
import type { TargetChoice } from "./target";
import { abridge, describe, destination } from "./text";

const setting = "kubevela.cluster.codeLens";

/** Internal. It takes the file, and the target that the lens named. */
export const applyAsShownCommand = "_kubevela.applyAsShown";

/** At the top of a file, since a click applies all of it. Drawing them contacts no cluster. */
export function registerApplyLens(
  client: LanguageClient,
  choice: TargetChoice,
  contents: FileContentsTracker,
): vscode.Disposable {
  const changed = new vscode.EventEmitter<void>();

  async function provideCodeLenses({ uri }: vscode.TextDocument): Promise<vscode.CodeLens[]> {
    const wanted = vscode.workspace.getConfiguration(undefined, uri).get(setting, true);
    if (!wanted || uri.path.includes(`/${definitionCacheName}/`) || !holdsResources(contents.get(uri)))
      return [];
    await choice.load();
    const { target } = choice;
    if (target === undefined) return [];

    const textDocument = { uri: client.code2ProtocolConverter.asUri(uri) };
    const { resources } = await client.sendRequest(applyPlanRequest, { textDocument, target });
    const verb = resources.length > 1 ? `Apply ${resources.length} resources` : "Apply";
    return [
      new vscode.CodeLens(new vscode.Range(0, 0, 0, 0), {
        // An ordinary space after the icon would be trimmed.
        title: `$(cloud-upload)\u00a0${verb} to ${withoutIcons(destination(target.context, resources))}`,
        tooltip: abridge([target.server, ...resources.map(describe)]),
        command: applyAsShownCommand,
        arguments: [uri, target],
      }),
      new vscode.CodeLens(new vscode.Range(0, 0, 0, 0), {
        title: "Diff with Cluster",
        command: diffCommand,
        arguments: [uri],
      }),
    ];
  }

  return vscode.Disposable.from(
    changed,
    registerLenses(["cue", "yaml"], provideCodeLenses, changed.event),
    choice.onDidChange(() => changed.fire()),
    contents.onDidChange(() => changed.fire()),
    vscode.workspace.onDidGrantWorkspaceTrust(() => changed.fire()),
    vscode.workspace.onDidChangeConfiguration(
      (event) => event.affectsConfiguration(setting) && changed.fire(),
    ),
  );
}
