/** What every benchmark runs in: the corpus, the programs, and a scratch home that knows no cluster. */
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import os from "node:os";
import path from "node:path";

export const root = path.resolve(__dirname, "../..");
export const corpus = path.resolve(root, "../shared/corpus");
export const builtIns = path.join(corpus, "definitions/1.11");

export type Command = readonly [program: string, ...args: string[]];

export const velaLs: Command = [process.execPath, path.join(root, "dist/vela-ls.js")];

export interface Setting {
  readonly cue?: string;
  readonly vela?: string;
  readonly env: NodeJS.ProcessEnv;
  /** Writes the files into a new scratch folder, and gives its path. */
  folderOf(files: Iterable<readonly [name: string, text: string]>): string;
}

export async function withSetting(work: (setting: Setting) => Promise<void>): Promise<void> {
  if (!existsSync(corpus)) throw new Error("The benchmark needs the corpus in ../shared/corpus.");
  const home = mkdtempSync(path.join(os.tmpdir(), "vela-bench-"));
  const kubeconfig = path.join(home, "kubeconfig");
  const env = { PATH: process.env.PATH, HOME: home, XDG_CACHE_HOME: home, KUBECONFIG: kubeconfig };
  const runnable = (program: string | undefined): string | undefined =>
    program && spawnSync(program, ["--help"], { env }).status === 0 ? program : undefined;
  try {
    writeFileSync(kubeconfig, JSON.stringify(deadEnd(await closedPort())));
    await work({
      cue: runnable(process.env.CUE ?? "cue"),
      vela: runnable(process.env.VELA),
      env,
      folderOf(files) {
        const folder = mkdtempSync(path.join(home, "files-"));
        for (const [name, text] of files) {
          mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
          writeFileSync(path.join(folder, name), text);
        }
        return folder;
      },
    });
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}

export function describePeers({ cue, vela, env }: Setting): string {
  const version = cue && /v\d[\d.]*/.exec(spawnSync(cue, ["version"], { env }).stdout.toString())?.[0];
  return [
    cue ? `cue: ${version}` : "cue is absent: put it on the PATH, or name it in CUE.",
    vela ? `vela: ${vela}` : "vela is absent: name it in VELA.",
  ].join("\n");
}

/** Even offline, `vela` wants a kubeconfig. */
function deadEnd(port: number): object {
  return {
    apiVersion: "v1",
    kind: "Config",
    clusters: [{ name: "none", cluster: { server: `http://127.0.0.1:${port}` } }],
    contexts: [{ name: "none", context: { cluster: "none" } }],
    "current-context": "none",
  };
}

async function closedPort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  server.close();
  return port;
}
