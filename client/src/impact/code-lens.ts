/** Counts a definition's users above its name, and lists them on a click. */
import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { type DefinitionUsers, definitionUsersRequest } from "../../../server/src/protocol";
import type { FileContentsTracker } from "../contents";
import { onPreviewsChanged } from "../server";

export function registerUsersLens(client: LanguageClient, contents: FileContentsTracker): vscode.Disposable {
  const changed = new vscode.EventEmitter<void>();
  const convert = client.protocol2CodeConverter;

  function lensesOf(
    uri: vscode.Uri,
    { range: where, applications, locations }: DefinitionUsers,
  ): vscode.CodeLens[] {
    const range = convert.asRange(where);
    const users = {
      title: `Used by ${applications || "no"} Application${applications > 1 ? "s" : ""}`,
      command: applications > 0 ? "editor.action.showReferences" : "",
      arguments: [uri, range.start, locations.map((each) => convert.asLocation(each))],
    };
    const impact = { title: "Show impact", command: "kubevela.showImpact", arguments: [uri] };
    return [users, impact].map((command) => new vscode.CodeLens(range, command));
  }

  return vscode.Disposable.from(
    changed,
    contents.onDidChange(() => changed.fire()),
    onPreviewsChanged(() => changed.fire()),
    vscode.languages.registerCodeLensProvider(["cue", "yaml"], {
      onDidChangeCodeLenses: changed.event,
      async provideCodeLenses({ uri }) {
        if (!contents.get(uri)?.definitions) return [];
        const textDocument = { uri: client.code2ProtocolConverter.asUri(uri) };
        // The client itself tells the user when the server is not running.
        const found = await client.sendRequest(definitionUsersRequest, { textDocument }).catch(() => []);
        return found.flatMap((each) => lensesOf(uri, each));
      },
    }),
  );
}
