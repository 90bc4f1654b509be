/** Counts a definition's users above its name, and lists them on a click. */
import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { type DefinitionUsers, definitionUsersRequest } from "../../../server/src/protocol";
import { registerLenses } from "../code-lenses";
import type { FileContentsTracker } from "../contents";
import { onPreviewsChanged } from "../server";

/** Internal. It takes the file and the name of a definition. */
const showUsersCommand = "_kubevela.showUsers";

export function registerUsersLens(client: LanguageClient, contents: FileContentsTracker): vscode.Disposable {
  const changed = new vscode.EventEmitter<void>();
  const convert = client.protocol2CodeConverter;

  async function usersIn(uri: vscode.Uri): Promise<DefinitionUsers[]> {
    if (!contents.get(uri)?.definitions) return [];
    const textDocument = { uri: client.code2ProtocolConverter.asUri(uri) };
    // The client itself tells the user when the server is not running.
    return client.sendRequest(definitionUsersRequest, { textDocument }).catch(() => []);
  }

  async function provideCodeLenses({ uri }: vscode.TextDocument): Promise<vscode.CodeLens[]> {
    return (await usersIn(uri)).flatMap(({ name, range, applications }) => {
      const users = {
        title: `Used by ${applications || "no"} Application${applications > 1 ? "s" : ""}`,
        command: applications > 0 ? showUsersCommand : "",
        arguments: [uri, name],
      };
      const impact = { title: "Show impact", command: "kubevela.showImpact", arguments: [uri] };
      return [users, impact].map((command) => new vscode.CodeLens(convert.asRange(range), command));
    });
  }

  async function showUsers(uri: vscode.Uri, name: string): Promise<void> {
    const users = (await usersIn(uri)).find((each) => each.name === name);
    if (users === undefined) return;
    await vscode.commands.executeCommand(
      "editor.action.showReferences",
      uri,
      convert.asPosition(users.range.start),
      users.locations.map((each) => convert.asLocation(each)),
    );
  }

  return vscode.Disposable.from(
    changed,
    contents.onDidChange(() => changed.fire()),
    onPreviewsChanged(() => changed.fire()),
    registerLenses(["cue", "yaml"], provideCodeLenses, changed.event),
    vscode.commands.registerCommand(showUsersCommand, showUsers),
  );
}
