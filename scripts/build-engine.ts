/** Builds the engine: the Go bridge as WebAssembly, Go's loader for it, and the worker that runs both. */
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import path from "node:path";
import { build, type Metafile } from "esbuild";
import { messageOf } from "../server/src/base/problem";
import { engineLimits } from "../server/src/cue/engine/engine";
import { linkedWorks } from "./licences/go";
import type { Work } from "./licences/work";
import { withMemoryCap } from "./wasm-memory";

const root = path.resolve(__dirname, "..");
const bridge = path.join(root, "server/cue-wasm");
const dist = path.join(root, "dist");
const wasm = path.join(dist, "cue.wasm");
const loader = path.join(dist, "wasm_exec.js");
const stamp = path.join(root, ".cache/engine.sha256");
/** Written with the binary, so that a later build needs no Go. */
const linked = path.join(root, ".cache/engine-licences.json");
const goEnv = { ...process.env, GOOS: "js", GOARCH: "wasm", GOWORK: "off" };

/** Says what went into the worker, and into the binary. */
export async function buildEngine(): Promise<{ metafile: Metafile; works: Work[] }> {
  mkdirSync(dist, { recursive: true });
  const inputs = hashInputs();
  if (![wasm, loader, linked, stamp].every(existsSync) || readFileSync(stamp, "utf8") !== inputs) {
    buildBridge();
    mkdirSync(path.dirname(stamp), { recursive: true });
    writeFileSync(linked, JSON.stringify(linkedWorks(bridge, goEnv)));
    writeFileSync(stamp, inputs);
  }
  const { metafile } = await build({
    absWorkingDir: root,
    entryPoints: [path.join(root, "server/src/host/engine-worker.ts")],
    outfile: path.join(dist, "engine-worker.js"),
    bundle: true,
    platform: "node",
    target: "node20",
    metafile: true,
  });
  return { metafile, works: JSON.parse(readFileSync(linked, "utf8")) as Work[] };
}

function hashInputs(): string {
  const hash = createHash("sha256").update(String(engineLimits.memoryBytes));
  const sources = readdirSync(bridge).map((name) => path.join(bridge, name));
  const helpers = ["wasm-memory.ts", "licences/go.ts", "licences/work.ts"].map((name) =>
    path.join(__dirname, name),
  );
  for (const file of [...sources.sort(), __filename, ...helpers]) {
    hash.update(path.basename(file)).update(readFileSync(file));
  }
  return hash.digest("hex");
}

function buildBridge(): void {
  const goRoot = findGo();
  console.log("Building the CUE engine with Go; the first time takes a minute or two.");
  const unfinished = `${wasm}.${process.pid}`;
  const result = spawnSync(
    "go",
    ["build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", unfinished],
    {
      cwd: bridge,
      env: goEnv,
      stdio: "inherit",
    },
  );
  if (result.status !== 0) throw new Error("Go could not build server/cue-wasm; its reason is above.");
  writeFileSync(unfinished, withMemoryCap(readFileSync(unfinished), engineLimits.memoryBytes));
  renameSync(unfinished, wasm);

  // The loader belongs to the compiler's release, and moved in Go 1.24.
  const shipped = ["lib", "misc"]
    .map((folder) => path.join(goRoot, folder, "wasm/wasm_exec.js"))
    .find(existsSync);
  if (shipped === undefined) throw new Error(`The Go installation in ${goRoot} has no wasm_exec.js.`);
  writeFileSync(loader, readFileSync(shipped));
}

/** The root of a Go that is new enough. */
function findGo(): string {
  const needed = /^go (\S+)$/m.exec(readFileSync(path.join(bridge, "go.mod"), "utf8"))?.[1] ?? "";
  const advice = `Building the CUE engine needs Go ${needed} or newer (https://go.dev/dl/)`;
  const answer = spawnSync("go", ["version"], { cwd: root, encoding: "utf8" });
  if (answer.status !== 0) throw new Error(`${advice}, but there is no working "go" on the PATH.`);
  const found = /go(\d+(?:\.\d+)+)/.exec(answer.stdout)?.[1];
  if (found !== undefined && found.localeCompare(needed, "en", { numeric: true }) < 0) {
    throw new Error(`${advice}, but the one on the PATH is ${found}.`);
  }
  return spawnSync("go", ["env", "GOROOT"], { cwd: bridge, encoding: "utf8" }).stdout.trim();
}

if (require.main === module) {
  buildEngine().catch((error: unknown) => {
    console.error(messageOf(error));
    process.exitCode = 1;
  });
}
