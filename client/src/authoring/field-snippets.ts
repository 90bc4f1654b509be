/** VS Code offers a snippet with a prefix anywhere, so status blocks and parameters have none and are offered here. */
import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { type SnippetPlace, snippetPlaceRequest } from "../../../server/src/protocol";
import cue from "../../../snippets/cue.json";
import yaml from "../../../snippets/yaml.json";
import { isVelaYaml, needsServer } from "../server";

interface Snippet {
  body: string[];
  description: string;
}

export function offerFieldSnippets(client: LanguageClient): vscode.Disposable {
  return vscode.languages.registerCompletionItemProvider(["cue", "yaml"], {
    async provideCompletionItems(document, position) {
      const { text } = document.lineAt(position);
      if (!/^[\w-]*[\s}]*$/.test(text.slice(position.character))) return [];
      const start = position.with({ character: text.slice(0, position.character).search(/[\w-]*$/) });
      return (await placesAt(client, document, start))
        .flatMap((place) => Object.entries(snippetsFor(place, document.languageId)))
        .map(([label, { body, description }]) => ({
          label,
          kind: vscode.CompletionItemKind.Snippet,
          detail: description,
          insertText: new vscode.SnippetString(body.join("\n")),
          range: new vscode.Range(start, position),
        }));
    },
  });
}

async function placesAt(
  client: LanguageClient,
  document: vscode.TextDocument,
  start: vscode.Position,
): Promise<SnippetPlace[]> {
  if (document.languageId !== "cue" && !isVelaYaml(document)) return [];
  // In a virtual workspace there is no server to tell.
  if (!needsServer(document)) return ["status", "parameter"];
  const params = client.code2ProtocolConverter.asTextDocumentPositionParams(document, start);
  const place = await client.sendRequest(snippetPlaceRequest, params).catch(() => null);
  return place ? [place] : [];
}

/** By prefix. A parameter is CUE in both forms. */
function snippetsFor(place: SnippetPlace, language: string): Record<string, Snippet> {
  if (place === "parameter") return { "vela-parameter": cue["KubeVela parameter"] };
  const form = language === "cue" ? cue : yaml;
  const owner = place === "traitStatus" ? "KubeVela trait" : "KubeVela";
  return {
    "vela-health-policy": form[`${owner} healthPolicy`],
    "vela-custom-status": form[`${owner} customStatus`],
    "vela-status-details": form[`${owner} details`],
  };
}
