/** VS Code offers a snippet with a prefix in all YAML, so the status blocks have none and are offered here. */
import * as vscode from "vscode";
import yaml from "../../../snippets/yaml.json";

const snippets = {
  "vela-health-policy": yaml["KubeVela healthPolicy"],
  "vela-custom-status": yaml["KubeVela customStatus"],
  "vela-status-details": yaml["KubeVela details"],
};

export function offerStatusSnippets(): vscode.Disposable {
  return vscode.languages.registerCompletionItemProvider("yaml", { provideCompletionItems });
}

function provideCompletionItems(
  document: vscode.TextDocument,
  position: vscode.Position,
): vscode.CompletionItem[] {
  const indent = /^( +)[\w-]*\s*$/.exec(document.lineAt(position).text)?.[1]?.length;
  if (indent === undefined || position.character < indent || !isInStatus(document, position.line, indent))
    return [];
  return Object.entries(snippets).map(([label, { body, description }]) => ({
    label,
    kind: vscode.CompletionItemKind.Snippet,
    detail: description,
    insertText: new vscode.SnippetString(body.join("\n")),
    range: new vscode.Range(position.with({ character: indent }), position),
  }));
}

/** Whether the line is right below the `status` of a definition. */
function isInStatus(document: vscode.TextDocument, line: number, indent: number): boolean {
  const text = document.getText();
  const offset = document.offsetAt(new vscode.Position(line, 0));
  const above = text.slice(0, offset).split(/^---/m).at(-1) ?? "";
  const whole = above + (text.slice(offset).split(/^---/m)[0] ?? "");
  const parent = above.split("\n").findLast((each) => /^ *[^\s#]/.test(each) && each.search(/\S/) < indent);
  const isDefinition = whole.includes("core.oam.dev/") && /^[ -]*kind: *["']?\w+Definition\b/m.test(whole);
  return isDefinition && /^ +status:/.test(parent ?? "");
}
