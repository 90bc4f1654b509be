/** What a completion or a fix can ask of an editor. A client lists those that it has in `experimental.commands`. */
import type { ClientCapabilities, Command, Position, Range } from "vscode-languageserver";
import { type Json, stringsAt } from "../base/json";

const suggestAgain = "kubevela.suggestAgain";

function offered(client: ClientCapabilities, ...commands: Command[]): Command | undefined {
  const names = stringsAt(client.experimental as Json | undefined, "commands");
  return commands.find(({ command }) => names.includes(command));
}

export function suggesting(client: ClientCapabilities): Command | undefined {
  return offered(
    client,
    { title: "Suggest", command: suggestAgain },
    // As if it opened by itself, so that Enter after a whole value still ends the line.
    { title: "Suggest", command: "editor.action.triggerSuggest", arguments: [{ auto: true }] },
  );
}

export function downloading(client: ClientCapabilities): Command | undefined {
  const title = "Download built-in definitions";
  return offered(client, { title, command: "kubevela.downloadBuiltIns", arguments: [suggestAgain] });
}

export function selecting(client: ClientCapabilities, uri: string, range: Range): Command | undefined {
  return offered(client, { title: "Select", command: "kubevela.select", arguments: [uri, range] });
}

export function renaming(client: ClientCapabilities, uri: string, position: Position): Command | undefined {
  return offered(client, { title: "Rename", command: "kubevela.rename", arguments: [uri, position] });
}
