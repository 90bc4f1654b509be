import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import tseslint from "typescript-eslint";

/** The server's layers. Each may import only from those before it. */
const layers = ["base", "cue", "yaml", "kubernetes", "vela", "workspace", "features", "cluster", "host"];
const shells = ["lsp", "cli"];
const mayDoIo = ["cluster", "host", ...shells];

function layerRules(layer, index) {
  const later = [...layers, ...shells].slice(index + 1);
  const patterns = [{ regex: "^vscode$", message: "Only the client knows VS Code." }];
  if (later.length > 0) {
    patterns.push({
      regex: `^(\\.\\./)+(${later.join("|")})/`,
      message: `${layer}/ may import only from the layers before it; see docs/architecture.md.`,
    });
  }
  if (!mayDoIo.includes(layer)) {
    patterns.push({
      regex: "^(node:)?(fs|child_process|http|https|net|worker_threads)(/|$)",
      message: `${layer}/ does no I/O; the shells inject it.`,
    });
  }
  return { files: [`server/src/${layer}/**`], rules: { "no-restricted-imports": ["error", { patterns }] } };
}

export default defineConfig(
  { ignores: ["dist/", ".cache/", ".vscode-test/"] },
  js.configs.recommended,
  tseslint.configs.recommended,
  {
    files: ["client/**/*.ts", "server/src/**/*.ts", "scripts/**/*.ts"],
    extends: [tseslint.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      "@typescript-eslint/no-non-null-assertion": "error",
      eqeqeq: "error",
    },
  },
  { files: ["**/*.{cjs,mjs}"], languageOptions: { globals: { process: "readonly", console: "readonly" } } },
  {
    files: ["client/webview/**"],
    rules: {
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: "A user's text stays text; use dom.ts.",
        })),
      ],
    },
  },
  [...layers, ...shells].map(layerRules),
  {
    files: ["client/**"],
    rules: {
      "no-restricted-imports": [
        "error",
        {
          patterns: [{ regex: "/server/src/(?!protocol$)", message: "The client imports only protocol.ts." }],
        },
      ],
    },
  },
);
