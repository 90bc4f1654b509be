/** Writes the licences of all that dist/ holds of others. A work without one fails the build. */
import { writeFileSync } from "node:fs";
import path from "node:path";
import type { Metafile } from "esbuild";
import { kindPackages } from "../build-kinds";
import { bundledPackages, packageWork } from "./npm";
import type { Work } from "./work";

const root = path.resolve(__dirname, "../..");

const introduction = `Third-party licences

KubeVela for VS Code and vela-ls include the works below.

- The JavaScript files hold the npm packages.
- cue.wasm and cue.memory hold Go's runtime and the Go modules. The documentation of CUE's standard library is from
  cuelang.org/go.
- kubernetes.json is made from kubernetes-models and @kubernetes-models/apimachinery. They describe the
  Kubernetes API, Copyright The Kubernetes Authors, under the Apache License 2.0, whose text is in LICENSE.`;

export function writeLicences(metafiles: readonly Metafile[], engine: readonly Work[]): void {
  const packages = [...bundledPackages(root, metafiles), ...kindPackages].map(packageWork);
  const works = [...packages, ...engine].sort((a, b) => a.name.localeCompare(b.name, "en"));
  const namesByText = new Map<string, Set<string>>();
  for (const { name, text } of works) namesByText.set(text, (namesByText.get(text) ?? new Set()).add(name));
  const rule = "=".repeat(80);
  const sections = [...namesByText].map(([text, names]) => [rule, ...names, rule, "", text].join("\n"));
  writeFileSync(
    path.join(root, "dist/THIRD-PARTY-LICENSES.txt"),
    `${[introduction, ...sections].join("\n\n")}\n`,
  );
}
