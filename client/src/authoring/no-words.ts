/**
 * Where no provider has anything, VS Code suggests the file's words, and Enter after `name: api` takes
 * `apiVersion`. The setting against that holds for all YAML. An item that matches no word does the same for
 * one file, and is never seen.
 */
import * as vscode from "vscode";
import { isVelaYaml } from "../server";

export function withholdWordSuggestions(): vscode.Disposable {
  return vscode.languages.registerCompletionItemProvider("yaml", {
    provideCompletionItems(document, position) {
      const isAfterWord = document.getWordRangeAtPosition(position)?.start.isBefore(position);
      return isAfterWord && isVelaYaml(document) ? [new vscode.CompletionItem("\u00a0")] : [];
    },
  });
}
