import path from "node:path";
import * as vscode from "vscode";
import type { GrammarFile } from "../../support/grammar";
import { yamlColouringSuite } from "../../support/yaml-colouring";

yamlColouringSuite("CUE colouring in the editor's own YAML grammar", () => {
  const { extensionPath, packageJSON } = vscode.extensions.getExtension("vscode.yaml")!;
  return packageJSON.contributes.grammars.map((grammar: GrammarFile) => ({
    scopeName: grammar.scopeName,
    path: path.join(extensionPath, grammar.path),
  }));
});
