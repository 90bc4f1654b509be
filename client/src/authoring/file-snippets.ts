/** VS Code offers a snippet with a prefix anywhere, so those for whole files have none and are offered here. */
import * as vscode from "vscode";
import cue from "../../../snippets/cue.json";
import yaml from "../../../snippets/yaml.json";

export function offerFileSnippets(): vscode.Disposable {
  return vscode.languages.registerCompletionItemProvider(["cue", "yaml"], { provideCompletionItems });
}

function provideCompletionItems(
  document: vscode.TextDocument,
  position: vscode.Position,
): vscode.CompletionItem[] {
  if (!/^[\w-]*\s*$/.test(document.lineAt(position).text) || !isAlone(document, position.line)) return [];
  return Object.entries(document.languageId === "cue" ? cue : yaml)
    .filter(([, snippet]) => "isFileTemplate" in snippet)
    .map(([name, { body, description }]): vscode.CompletionItem => ({
      label: { label: prefixOf(name), description: name },
      kind: vscode.CompletionItemKind.Snippet,
      detail: description,
      insertText: new vscode.SnippetString(body.join("\n")),
      range: new vscode.Range(position.with({ character: 0 }), position),
    }));
}

/** Whether the file, or in YAML the document between `---`, has only comments besides this line. */
function isAlone(document: vscode.TextDocument, line: number): boolean {
  const isYaml = document.languageId === "yaml";
  const empty = isYaml ? /^\s*(#|$)/ : /^\s*(\/\/|$)/;
  const lines = document.getText().split(/\r?\n/);
  return [lines.slice(0, line).reverse(), lines.slice(line + 1)].every((side) => {
    const nearest = side.find((text) => !empty.test(text));
    return nearest === undefined || (isYaml && nearest.startsWith("---"));
  });
}

/** "KubeVela WorkflowStepDefinition" gives `vela-workflow-step`. */
function prefixOf(name: string): string {
  const kind = name.replace(/^KubeVela |Definition$/g, "");
  return `vela${kind.replace(/[A-Z]/g, "-$&").toLowerCase()}`;
}
