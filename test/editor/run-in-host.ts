/** Runs mocha files inside an extension host: code-server's where it is installed, else desktop VS Code's. */
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { format } from "node:util";
import { runTests } from "@vscode/test-electron";
import { build } from "esbuild";
import { hasCodeServer, quietSettings, startEditor } from "../support/editor";
import type { HostJob, HostResult } from "./host/index";
import { withWorkspace } from "./workspace";

const root = path.resolve(__dirname, "../..");
// Inside the checkout, where the host lets a module import `vscode`; as deep as test/support, whose modules
// find the root from there.
const bundles = path.join(root, ".cache/editor-tests");
const testsPath = path.join(bundles, "index.js");
const patience = 240_000;

/** Takes the names of files in host/, and runs them in that order in one window. */
export async function runInHost(names: string[]): Promise<HostResult[]> {
  await build({
    entryPoints: ["index", ...names].map((name) => path.join(__dirname, "host", `${name}.ts`)),
    outdir: bundles,
    bundle: true,
    packages: "external",
    platform: "node",
  });
  return withWorkspace(async (folder, scratch) => {
    const job: HostJob = {
      files: names.map((name) => path.join(bundles, `${name}.js`)),
      resultFile: path.join(scratch, "result.json"),
    };
    const env = { HOST_JOB: JSON.stringify(job), KUBECONFIG: path.join(scratch, "kubeconfig") };
    const errors: string[] = [];
    await (hasCodeServer ? runInCodeServer(folder, env, errors) : runOnDesktop(folder, scratch, env));
    // A killed host reports success too, so only this file counts.
    if (!existsSync(job.resultFile))
      throw new Error(["The extension host ended before its tests did.", ...errors].join("\n"));
    return JSON.parse(readFileSync(job.resultFile, "utf8"));
  });
}

async function runInCodeServer(folder: string, env: Record<string, string>, errors: string[]) {
  let finish: () => void;
  const finished = new Promise<void>((resolve) => (finish = resolve));
  const editor = await startEditor({
    folder,
    testsPath,
    env,
    async prepare(page) {
      await page.exposeFunction("codeAutomationExit", () => finish());
      await page.exposeFunction("codeAutomationLog", (level: string, args: unknown[]) => {
        if (level === "error") errors.push(format(...args));
      });
    },
  });
  const deadline = setTimeout(() => finish(), patience);
  await finished;
  clearTimeout(deadline);
  await editor.close();
}

async function runOnDesktop(folder: string, scratch: string, env: Record<string, string>) {
  const data = path.join(scratch, "data");
  mkdirSync(path.join(data, "User"), { recursive: true });
  writeFileSync(path.join(data, "User/settings.json"), JSON.stringify(quietSettings));
  await runTests({
    extensionDevelopmentPath: root,
    extensionTestsPath: testsPath,
    extensionTestsEnv: env,
    launchArgs: [folder, "--disable-extensions", `--user-data-dir=${data}`],
  });
}
