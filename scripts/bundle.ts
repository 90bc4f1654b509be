/** Bundles an entry point into CommonJS files in dist/. */
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { build, type Metafile, type Plugin, transform } from "esbuild";

const root = path.resolve(__dirname, "..");
const dist = path.join(root, "dist");

/**
 * Writes `dist/<name>.js`, and a `dist/<name>.*.js` for what each `import()` or `requiredLate` reaches, so that
 * Node parses that code only when it is used. esbuild splits only ES modules, hence the second pass to CommonJS.
 */
export async function bundle(
  entry: string,
  name: string,
  options: { executable?: boolean; requiredLate?: readonly string[] } = {},
): Promise<Metafile> {
  const { requiredLate = [] } = options;
  const { outputFiles, metafile } = await build({
    absWorkingDir: root,
    entryPoints: {
      [name]: entry,
      ...Object.fromEntries(requiredLate.map((each) => [`${name}.${each}`, each])),
    },
    plugins: [requiringLate(name, requiredLate)],
    outdir: dist,
    chunkNames: `${name}.[name]-[hash]`,
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node20",
    external: ["vscode"],
    alias: {
      // The build for Node asks the environment for a debugging switch at each token.
      yaml: "./node_modules/yaml/browser/index.js",
      // Node's own warns that it is deprecated, which the editor shows as an error.
      punycode: "./node_modules/punycode/punycode.js",
    },
    write: false,
    metafile: true,
  });

  mkdirSync(dist, { recursive: true });
  for (const file of outputFiles) {
    const code = await toCommonJs(file.text);
    if (options.executable && path.basename(file.path) === `${name}.js`) {
      replaceFile(file.path, `#!/usr/bin/env node\n${code.replace(/^#!.*\n/, "")}`, 0o755);
    } else {
      replaceFile(file.path, code, 0o644);
    }
  }

  const current = new Set(outputFiles.map((file) => path.basename(file.path)));
  for (const file of readdirSync(dist)) {
    const outdated = file.startsWith(`${name}.`) && file.endsWith(".js") && !current.has(file);
    if (outdated) rmSync(path.join(dist, file), { force: true });
  }
  return metafile;
}

/** esbuild does not split at a `require`, so such a package is an entry point, which the call is led to. */
function requiringLate(name: string, packages: readonly string[]): Plugin {
  return {
    name: "requiring-late",
    setup: (bundler) =>
      bundler.onResolve({ filter: /^\w/ }, ({ path: wanted, kind }) =>
        kind === "require-call" && packages.includes(wanted)
          ? { path: `./${name}.${wanted}.js`, external: true }
          : undefined,
      ),
  };
}

/** Writes `dist/webview-<name>.js`, the one script of a webview's page. */
export async function bundleWebview(name: string): Promise<Metafile> {
  const { outputFiles, metafile } = await build({
    absWorkingDir: root,
    entryPoints: { [`webview-${name}`]: `client/webview/${name}/main.ts` },
    outdir: dist,
    bundle: true,
    format: "iife",
    target: "es2022",
    minify: true,
    write: false,
    metafile: true,
  });
  mkdirSync(dist, { recursive: true });
  for (const file of outputFiles) replaceFile(file.path, file.text, 0o644);
  return metafile;
}

async function toCommonJs(module: string): Promise<string> {
  const { code } = await transform(module, {
    format: "cjs",
    target: "node20",
    banner: '"use strict";',
    supported: { "dynamic-import": false },
    // Names stay, so that a stack trace in a bug report can be read.
    minifySyntax: true,
    minifyWhitespace: true,
    lineLimit: 500,
  });
  return code;
}

/** A program that starts during the build sees the old file or the new one, never half of it. */
function replaceFile(file: string, text: string, mode: number): void {
  if (existsSync(file) && readFileSync(file, "utf8") === text) return;
  const unfinished = `${file}.${process.pid}`;
  writeFileSync(unfinished, text, { mode });
  renameSync(unfinished, file);
}
