/** A real editor without a desktop: code-server, seen through headless Chromium. */
import { spawn, spawnSync, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { chromium, type Browser, type Page } from "playwright-core";
import { findProgram } from "./programs";

const root = path.resolve(__dirname, "../..");
const codeServer = findProgram("code-server");
const browserProgram = findProgram("chromium") ?? findProgram("chromium-browser");

export const hasCodeServer = codeServer !== undefined;

/** For `suiteNeeding`. */
export const editorMissing =
  codeServer && browserProgram ? undefined : "code-server and chromium, on the PATH or in TEST_PARTS";

/** Nothing that pops up, and nothing that takes room from the editors. */
export const quietSettings = {
  "breadcrumbs.enabled": false,
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "extensions.ignoreRecommendations": true,
  "files.autoSave": "off",
  "git.enabled": false,
  "remote.autoForwardPorts": false,
  "workbench.colorTheme": "Dark Modern",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
  "workbench.tips.enabled": false,
};

export interface EditorOptions {
  /** The workspace. */
  folder: string;
  /** A file to open, relative to the folder. */
  file?: string;
  /** Pack the built extension and install the VSIX. Otherwise it runs from the checkout. */
  packaged?: boolean;
  /** A module whose `run()` the extension host calls. */
  testsPath?: string;
  /** Added to the extension host's environment, which has a scratch `HOME` and `KUBECONFIG`. */
  env?: Record<string, string>;
  settings?: Record<string, unknown>;
  /** Start in Restricted Mode. */
  untrusted?: boolean;
  /** Runs before the page loads. */
  prepare?: (page: Page) => Promise<void>;
}

export interface Editor {
  page: Page;
  /** Runs a command by its title in the Command Palette. */
  runCommand(title: string): Promise<void>;
  close(): Promise<void>;
}

export async function startEditor(options: EditorOptions): Promise<Editor> {
  if (codeServer === undefined || editorMissing) throw new Error(`This needs ${editorMissing}.`);
  const home = mkdtempSync(path.join(os.tmpdir(), "vela-editor-"));
  let server: ChildProcess | undefined;
  let browser: Browser | undefined;
  async function close() {
    await browser?.close();
    if (server !== undefined) await stopGroup(server);
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  }

  try {
    const { args, env } = createProfile(codeServer, home, options);
    if (options.packaged) {
      const vsix = path.join(home, "extension.vsix");
      run(process.execPath, ["--require", "tsx/cjs", "scripts/package.ts", vsix], process.env);
      run(codeServer, [...args, "--install-extension", vsix], env);
    }
    const trust = options.untrusted ? [] : ["--disable-workspace-trust"];
    server = spawn(codeServer, [...args, ...serverFlags, ...trust], { env, detached: true, stdio: "pipe" });
    const address = await listeningAddress(server);

    browser = await chromium.launch({ executablePath: browserProgram, args: browserFlags });
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    page.setDefaultTimeout(60_000);
    await options.prepare?.(page);
    await page.goto(workbenchUrl(address, options));
    await page.locator(".monaco-workbench .part.editor").waitFor();
    return { page, runCommand: (title) => runCommand(page, title), close };
  } catch (error) {
    await close();
    throw error;
  }
}

const serverFlags = [
  "--bind-addr=127.0.0.1:0",
  "--auth=none",
  "--disable-telemetry",
  "--disable-update-check",
  "--disable-proxy",
];

const browserFlags = [
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];

/** Keeps the editor away from the user's settings, extensions and clusters. */
function createProfile(program: string, home: string, options: EditorOptions) {
  const user = path.join(home, "data/User");
  mkdirSync(user, { recursive: true });
  writeFileSync(path.join(user, "settings.json"), JSON.stringify({ ...quietSettings, ...options.settings }));
  return {
    args: [
      ...["--user-data-dir", path.join(home, "data")],
      ...["--extensions-dir", path.join(home, "extensions")],
      ...["--config", path.join(home, "config.yaml")],
    ],
    env: {
      ...process.env,
      // The launcher runs the first `node` on the PATH, and needs the one installed beside it.
      PATH: [path.dirname(program), process.env.PATH].join(path.delimiter),
      HOME: home,
      KUBECONFIG: path.join(home, "kubeconfig"),
      EXTENSIONS_GALLERY: "{}",
      ...options.env,
    },
  };
}

function run(program: string, args: string[], env: NodeJS.ProcessEnv) {
  const { status, stdout, stderr } = spawnSync(program, args, { cwd: root, env, encoding: "utf8" });
  if (status !== 0) throw new Error(`${program} ${args.join(" ")} failed:\n${stdout}${stderr}`);
}

function listeningAddress(server: ChildProcess) {
  return new Promise<string>((resolve, reject) => {
    let output = "";
    function read(chunk: Buffer) {
      output += chunk.toString();
      const address = /listening on http:\/\/([\d.:]+)\//.exec(output)?.[1];
      if (address !== undefined) resolve(address);
    }
    server.stdout?.on("data", read);
    server.stderr?.on("data", read);
    server.on("error", reject);
    server.on("exit", () => reject(new Error(`code-server stopped:\n${output}`)));
  });
}

function workbenchUrl(address: string, { folder, file, packaged, testsPath }: EditorOptions) {
  const paths = {
    openFile: file && path.resolve(folder, file),
    extensionDevelopmentPath: packaged ? undefined : root,
    extensionTestsPath: testsPath,
  };
  const payload = Object.entries(paths)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => [key, `vscode-remote://${address}${value}`]);
  return `http://${address}/?folder=${encodeURIComponent(folder)}&payload=${encodeURIComponent(JSON.stringify(payload))}`;
}

/** The palette closes when a view takes the focus, and lists only what was enabled when it opened. So it is tried again. */
async function runCommand(page: Page, title: string, triesLeft = 5) {
  const patience = { timeout: 12_000 };
  try {
    await page.keyboard.press("F1");
    await page.locator(".quick-input-box input").fill(`>${title}`, patience);
    await page.locator(".quick-input-list .monaco-list-row", { hasText: title }).first().click(patience);
  } catch (error) {
    if (triesLeft === 1) throw error;
    await page.keyboard.press("Escape");
    await runCommand(page, title, triesLeft - 1);
  }
}

/** The launcher, the server, the extension host and the language server share one process group. */
async function stopGroup(server: ChildProcess) {
  if (server.pid === undefined || server.exitCode !== null || server.signalCode !== null) return;
  const exited = once(server, "exit");
  process.kill(-server.pid, "SIGKILL");
  await exited;
}
