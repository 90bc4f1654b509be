/** The npm packages in the bundles, and their licences. */
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import type { Metafile } from "esbuild";
import { requireTerms, termsIn, type Work } from "./work";

interface Manifest {
  name: string;
  version: string;
  license?: string;
  author?: string | { name: string };
  dependencies?: Record<string, string>;
}

/** Their manifests say MIT, but they come without its text. */
const withoutText = ["imurmurhash", "tr46"];

/** The folders of the packages that have code in an output. Paths in the metafiles count from `root`. */
export function bundledPackages(root: string, metafiles: readonly Metafile[]): string[] {
  const importers = new Set(metafiles.flatMap(packagesImportingOthers));
  // A package that imports none of its dependencies was published with them inlined, where esbuild cannot see.
  const folders = [...new Set(metafiles.flatMap(packagesWithOutput))].flatMap((folder) =>
    importers.has(folder) ? path.join(root, folder) : [...withDependencies(path.join(root, folder))],
  );
  return [...new Set(folders)];
}

export function packageWork(folder: string): Work {
  const { name, version, license, author } = manifestIn(folder);
  const title = `${name} ${version}`;
  if (license !== "MIT" || !withoutText.includes(name) || termsIn(folder)) return requireTerms(title, folder);
  const holder = typeof author === "object" ? author.name : (author ?? `the authors of ${name}`);
  const terms = readFileSync(path.join(__dirname, "mit.txt"), "utf8").trim();
  return { name: title, text: `MIT License\n\nCopyright (c) ${holder}\n\n${terms}` };
}

function packagesWithOutput({ outputs }: Metafile): string[] {
  return Object.values(outputs)
    .flatMap(({ inputs }) => Object.entries(inputs))
    .filter(([, { bytesInOutput }]) => bytesInOutput > 0)
    .flatMap(([file]) => packageOf(file) ?? []);
}

function packagesImportingOthers({ inputs }: Metafile): string[] {
  return Object.entries(inputs).flatMap(([file, { imports }]) => {
    const folder = packageOf(file);
    return folder && imports.some((each) => (packageOf(each.path) ?? folder) !== folder) ? folder : [];
  });
}

function packageOf(file: string): string | undefined {
  return /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0];
}

function withDependencies(folder: string, found = new Set<string>()): Set<string> {
  if (found.has(folder)) return found;
  found.add(folder);
  for (const name of Object.keys(manifestIn(folder).dependencies ?? {}))
    if (!name.startsWith("@types/")) withDependencies(installed(name, folder), found);
  return found;
}

/** `require.resolve` would stop at a package's `exports`. */
function installed(name: string, from: string): string {
  const folder = path.join(from, "node_modules", name);
  if (existsSync(folder)) return folder;
  if (path.dirname(from) === from) throw new Error(`${name} is bundled, but not installed.`);
  return installed(name, path.dirname(from));
}

function manifestIn(folder: string): Manifest {
  return JSON.parse(readFileSync(path.join(folder, "package.json"), "utf8")) as Manifest;
}
