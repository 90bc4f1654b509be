/** Tokenizes as VS Code does, with the grammars and injections that the manifest declares. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { createOnigScanner, createOnigString, loadWASM } from "vscode-oniguruma";
import { INITIAL, parseRawGrammar, Registry, type IGrammar } from "vscode-textmate";
import { contributes } from "../../package.json";

const root = path.resolve(__dirname, "../..");
const onigLib = loadWASM(readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm"))).then(() => ({
  createOnigScanner,
  createOnigString,
}));

export interface GrammarFile {
  scopeName: string;
  path: string;
}

export async function loadGrammar(scopeName: string, others: GrammarFile[] = []) {
  const registry = new Registry({
    onigLib,
    async loadGrammar(scope) {
      const file = [...others, ...contributes.grammars].find((each) => each.scopeName === scope)?.path;
      return file ? parseRawGrammar(readFileSync(path.resolve(root, file), "utf8"), file) : null;
    },
    getInjections: (scope) =>
      contributes.grammars.filter((each) => each.injectTo?.includes(scope)).map((each) => each.scopeName),
  });
  const grammar = await registry.loadGrammar(scopeName);
  assert.ok(grammar, `no grammar for ${scopeName}`);
  return grammar;
}

/**
 * A line of carets states a scope of each character above it; `-scope` states its absence.
 *
 *     replicas: int
 *               ^^^ support.type -string
 */
export function checkScopes(grammar: IGrammar, source: string) {
  let state = INITIAL;
  let line = "";
  let tokens: ReturnType<IGrammar["tokenizeLine"]>["tokens"] = [];
  for (const text of source.split("\n")) {
    const [, indent, carets, expected] = /^( *)(\^+) (.+)$/.exec(text) ?? [];
    if (carets === undefined) {
      line = text;
      ({ tokens, ruleStack: state } = grammar.tokenizeLine(line, state));
      continue;
    }
    for (let column = indent.length; column < indent.length + carets.length; column++) {
      const scopes = tokens.find((token) => column < token.endIndex)?.scopes;
      assert.ok(scopes && column < line.length, `carets past the end of: ${line}`);
      for (const wanted of expected.split(" ")) {
        const name = wanted.replace(/^-/, "");
        const found = scopes.some((scope) => `${scope}.`.startsWith(`${name}.`));
        assert.equal(
          found,
          name === wanted,
          `\n${line}\n${text}\nbut column ${column} has ${scopes.join(" ")}`,
        );
      }
    }
  }
}
