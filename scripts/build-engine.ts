/** Builds the engine: the Go bridge as WebAssembly, its memory once started, and the worker that runs it. */
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import path from "node:path";
import { build, type Metafile } from "esbuild";
import { messageOf } from "../server/src/base/problem";
import { snapshotOf } from "./engine/snapshot";
import { tuned } from "./engine/tuning";
import { linkedWorks } from "./licences/go";
import type { Work } from "./licences/work";

const root = path.resolve(__dirname, "..");
const bridge = path.join(root, "server/cue-wasm");
const dist = path.join(root, "dist");
const wasm = path.join(dist, "cue.wasm");
const image = path.join(dist, "cue.memory");
const stamp = path.join(root, ".cache/engine.sha256");
/** Written with the binary, so that a later build needs no Go. */
const linked = path.join(root, ".cache/engine-licences.json");
const goEnv = { ...process.env, GOOS: "wasip1", GOARCH: "wasm", GOWORK: "off" };

/** Says what went into the worker, and into the binary. */
export async function buildEngine(): Promise<{ metafile: Metafile; works: Work[] }> {
  mkdirSync(dist, { recursive: true });
  const inputs = hashInputs();
  if (![wasm, image, linked, stamp].every(existsSync) || readFileSync(stamp, "utf8") !== inputs) {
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
  const hash = createHash("sha256");
  const sources = readdirSync(bridge).map((name) => path.join(bridge, name));
  const helpers = [
    ...readdirSync(path.join(__dirname, "engine")).map((name) => `engine/${name}`),
    "../server/src/host/engine-warm-up.ts",
    "../server/src/host/go-program.ts",
    "licences/go.ts",
    "licences/work.ts",
  ].map((name) => path.join(__dirname, name));
  for (const file of [...sources.sort(), __filename, ...helpers]) {
    hash.update(path.basename(file)).update(readFileSync(file));
  }
  return hash.digest("hex");
}

function buildBridge(): void {
  requireGo();
  console.log("Building the CUE engine with Go; the first time takes a minute or two.");
  const unfinished = `${wasm}.${process.pid}`;
  const result = spawnSync(
    "go",
    ["build", "-buildmode=c-shared", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", unfinished],
    {
      cwd: bridge,
      env: goEnv,
      stdio: "inherit",
    },
  );
  if (result.status !== 0) throw new Error("Go could not build server/cue-wasm; its reason is above.");
  const plain = readFileSync(unfinished);
  const faster = tuned(plain);
  // Each direct jump is shorter than the one that it replaces.
  if (faster.length >= plain.length)
    console.warn("This Go's jumps were not recognised, so the engine is slower.");
  const { binary, memory } = snapshotOf(faster);
  writeFileSync(unfinished, binary);
  writeFileSync(image, memory);
  renameSync(unfinished, wasm);
}

function requireGo(): void {
  const needed = /^go (\S+)$/m.exec(readFileSync(path.join(bridge, "go.mod"), "utf8"))?.[1] ?? "";
  const advice = `Building the CUE engine needs Go ${needed} or newer (https://go.dev/dl/)`;
  const answer = spawnSync("go", ["version"], { cwd: root, encoding: "utf8" });
  if (answer.status !== 0) throw new Error(`${advice}, but there is no working "go" on the PATH.`);
  const found = /go(\d+(?:\.\d+)+)/.exec(answer.stdout)?.[1];
  if (found !== undefined && found.localeCompare(needed, "en", { numeric: true }) < 0) {
    throw new Error(`${advice}, but the one on the PATH is ${found}.`);
  }
}

if (require.main === module) {
  buildEngine().catch((error: unknown) => {
    console.error(messageOf(error));
    process.exitCode = 1;
  });
}
