import { type ChildProcess, spawn } from "node:child_process";
import { mkdtemp, readFile, realpath, rm, stat } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import type { RemoteModule, TerraformModules } from "../vela/terraform/modules";

/** KubeVela's own limits. */
const cloneTimeoutMs = 120_000;
const maxFileBytes = 2 ** 20;

const protocols = ["https", "http", "ssh", "git", "file"];

/** Fetches modules with the user's `git`. The address and the path come from a file, and are not trusted. */
export class GitTerraformModules implements TerraformModules {
  private readonly texts = new Map<string, string>();

  constructor(private readonly timeoutMs = cloneTimeoutMs) {}

  cached(remote: RemoteModule): string | undefined {
    return this.texts.get(keyOf(remote));
  }

  async fetch(remote: RemoteModule): Promise<string> {
    checkAddress(remote.url);
    const folder = await mkdtemp(path.join(tmpdir(), "vela-ls-terraform-"));
    try {
      await clone(remote.url, folder, this.timeoutMs);
      const text = await readModule(await realpath(folder), remote.path);
      this.texts.set(keyOf(remote), text);
      return text;
    } finally {
      await rm(folder, { recursive: true, force: true, maxRetries: 5 });
    }
  }
}

function keyOf(remote: RemoteModule): string {
  return JSON.stringify([remote.url, remote.path]);
}

function checkAddress(url: string): void {
  // Git hands `name::address`, and any scheme that it does not know, to a helper program.
  const [, scheme = "", separator] = /^([\w+.-]*)(::|:\/\/)/.exec(url) ?? [];
  const needsHelper = separator === "::" || (separator !== undefined && !protocols.includes(scheme));
  if (needsHelper || /^$|^-|\p{Cc}/u.test(url)) {
    throw new Error(
      `A module's address must be a Git repository, reached by one of ${protocols.join(", ")}.`,
    );
  }
}

function clone(url: string, folder: string, timeoutMs: number): Promise<void> {
  const options = [
    "--quiet",
    "--depth=1",
    "--no-tags",
    "--no-local",
    "--no-recurse-submodules",
    "--template=",
  ];
  const git = spawn("git", ["clone", ...options, "--", url, folder], {
    env: {
      ...process.env,
      // In a hook these name the user's work, which the clone would write to.
      GIT_INDEX_FILE: undefined,
      GIT_WORK_TREE: undefined,
      GIT_ALLOW_PROTOCOL: protocols.join(":"),
      GIT_TERMINAL_PROMPT: "0",
      GIT_ASKPASS: "",
      GCM_INTERACTIVE: "never",
      SSH_ASKPASS_REQUIRE: "never",
      GIT_LFS_SKIP_SMUDGE: "1",
    },
    stdio: ["ignore", "ignore", "pipe"],
    // In a session of its own, ssh has no terminal to ask at, and it can be stopped together with git.
    detached: process.platform !== "win32",
    windowsHide: true,
  });
  return new Promise((resolve, reject) => {
    let output = "";
    let reason: string | undefined;
    const timer = setTimeout(() => {
      reason = `It took more than ${timeoutMs / 1000} seconds.`;
      stop(git);
    }, timeoutMs);
    git.stderr
      .setEncoding("utf8")
      .on("data", (chunk: string) => (output = (output + chunk).slice(0, 10_000)));
    git.on("error", () => (reason = "The program `git` could not be started. Is it installed?"));
    git.on("close", (code) => {
      clearTimeout(timer);
      if (code === 0) return resolve();
      const firstLine = output.trim().split("\n")[0] ?? "";
      const message = `Could not clone ${url}. ${reason ?? `Git says: ${firstLine.replace(/^fatal: /, "")}`}`;
      reject(new Error(withoutCredentials(message, url)));
    });
  });
}

function stop(git: ChildProcess): void {
  git.stderr?.destroy();
  if (git.pid === undefined || git.exitCode !== null || git.signalCode !== null) return;
  if (process.platform === "win32") git.kill();
  else process.kill(-git.pid, "SIGKILL");
}

/** A password or a token may stand before the host, or in the query. Git quotes addresses in its errors. */
function withoutCredentials(message: string, url: string): string {
  const user = /^(?:\w+:\/\/)?(.*@)/.exec(url)?.[1] ?? "";
  const query = /\?.*/.exec(url)?.[0] ?? "";
  return message
    .replaceAll(user, "")
    .replaceAll(query, "")
    .replace(/(?<=:\/\/)\S*@/g, "");
}

async function readModule(root: string, folder: string): Promise<string> {
  for (const name of ["variables.tf", "main.tf"]) {
    const shown = path.posix.join(folder, name);
    const check = (file: string): void => {
      if (!file.startsWith(root + path.sep)) throw new Error(`${shown} leads outside the repository.`);
    };
    const written = path.join(root, folder, name);
    check(written);
    const file = await realpath(written).catch(() => undefined);
    if (file === undefined) continue;
    check(file);
    // The clone's own settings hold the address, with any credentials.
    const isTracked = path.relative(root, file).split(path.sep)[0]?.toLowerCase() !== ".git";
    const stats = await stat(file);
    if (!isTracked || !stats.isFile()) throw new Error(`${shown} is not a file of the repository.`);
    if (stats.size > maxFileBytes) throw new Error(`${shown} is larger than the 1 MiB that KubeVela reads.`);
    return readFile(file, "utf8");
  }
  throw new Error(`The repository has neither variables.tf nor main.tf in ${folder || "its root"}.`);
}
