/** VS Code offers a snippet with a prefix anywhere, so the status blocks have none and are offered here. */
import * as vscode from "vscode";
import cue from "../../../snippets/cue.json";
import yaml from "../../../snippets/yaml.json";
import { takesStatusBlock } from "./status-place";

const names = {
  "vela-health-policy": "KubeVela healthPolicy",
  "vela-custom-status": "KubeVela customStatus",
  "vela-status-details": "KubeVela details",
} as const;

export function offerStatusSnippets(): vscode.Disposable {
  return vscode.languages.registerCompletionItemProvider(["cue", "yaml"], { provideCompletionItems });
}

function provideCompletionItems(
  document: vscode.TextDocument,
  position: vscode.Position,
): vscode.CompletionItem[] {
  const { text } = document.lineAt(position);
  if (!/^[\w-]*[\s}]*$/.test(text.slice(position.character))) return [];
  const start = position.with({ character: text.slice(0, position.character).search(/[\w-]*$/) });
  if (!takesStatusBlock(document.languageId, document.getText(), document.offsetAt(start))) return [];
  return Object.entries(names).map(([label, name]) => {
    const { body, description } = (document.languageId === "cue" ? cue : yaml)[name];
    return {
      label,
      kind: vscode.CompletionItemKind.Snippet,
      detail: description,
      insertText: new vscode.SnippetString(body.join("\n")),
      range: new vscode.Range(start, position),
    };
  });
}
