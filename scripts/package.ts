/** Packs the built extension into a VSIX, at the path given or else in the root of the checkout. */
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { createVSIX } from "@vscode/vsce";
import { name } from "../package.json";
import { messageOf } from "../server/src/base/problem";
import { detailsPage } from "./details-page";

const root = path.resolve(__dirname, "..");
const readmePath = ".cache/readme.md";

mkdirSync(path.join(root, ".cache"), { recursive: true });
writeFileSync(path.join(root, readmePath), detailsPage(readFileSync(path.join(root, "README.md"), "utf8")));

createVSIX({
  cwd: root,
  packagePath: process.argv[2] ?? path.join(root, `${name}.vsix`),
  // All that runs is bundled in dist/.
  dependencies: false,
  readmePath,
  // Links in the README can be made absolute only once the manifest names a repository.
  allowMissingRepository: true,
  rewriteRelativeLinks: false,
}).catch((error: unknown) => {
  console.error(messageOf(error));
  process.exitCode = 1;
});
