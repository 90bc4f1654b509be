/** Installs the dependencies unless node_modules already matches the lock. It runs first, so it imports none. */
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";

const root = path.dirname(import.meta.dirname);

function readJson(...parts) {
  const file = path.join(root, ...parts);
  return existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : undefined;
}

function isInstalled([folder, locked]) {
  const installed = readJson(folder, "package.json");
  // Optional packages are mostly binaries for other systems.
  return installed === undefined ? locked.optional === true : installed.version === locked.version;
}

const packages = Object.entries(readJson("package-lock.json").packages).filter(([folder]) => folder !== "");
if (!packages.every(isInstalled)) {
  // Both follow the lock. `ci` empties node_modules first, which would break an editor or a test run using it.
  const command = existsSync(path.join(root, "node_modules")) ? "install --no-save" : "ci";
  const flags = "--include=dev --ignore-scripts --no-audit --no-fund --loglevel=error";
  const { status } = spawnSync(`npm ${command} ${flags}`, { cwd: root, stdio: "inherit", shell: true });
  process.exitCode = status ?? 1;
}
