/**
 * Where no provider has anything, VS Code suggests the file's words, and Enter after `name: api` takes
 * `apiVersion`. The setting against that holds for all YAML. An item that matches no word does the same for
 * one file, and is never seen. It joins the server's answer, because the editor would keep the item of
 * another provider past a trigger character, and then not ask for the next word.
 */
import * as vscode from "vscode";
import type { Middleware } from "vscode-languageclient/node";

export const withoutWordSuggestions: Middleware = {
  async provideCompletionItem(document, position, context, token, next) {
    const found = await next(document, position, context, token);
    if (!(found instanceof vscode.CompletionList) || found.items.length > 0) return found;
    const isAfterWord = document.getWordRangeAtPosition(position)?.start.isBefore(position);
    const isOurs = document.languageId === "yaml" && document.getText().includes("oam.dev");
    if (isAfterWord && isOurs) found.items.push(new vscode.CompletionItem("\u00a0"));
    return found;
  },
};
