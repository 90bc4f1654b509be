/** The thread that runs server/cue-wasm. It answers each message in turn. */
import { closeSync, openSync, readFileSync, readSync } from "node:fs";
import path from "node:path";
import { parentPort, workerData } from "node:worker_threads";
import { messageOf } from "../base/problem";
import { GoProgram, type Request, sealSection } from "./go-program";

export interface WorkerInput {
  /** Without one, the worker compiles cue.wasm. */
  module?: WebAssembly.Module;
  memoryBytes: number;
  savesMemory: boolean;
}

export type WorkerRequest = Request | "release";

/** The first, which is unasked, says that the worker is ready and has its module. */
export type WorkerReply =
  { result: string; module?: WebAssembly.Module } | { failure: "memory" | "stack" | "crash"; detail: string };

/** The build has started Go, and saved its memory. This goes on from there. */
function resume(module: WebAssembly.Module, { memoryBytes, savesMemory }: WorkerInput): GoProgram {
  const go = new GoProgram(module, () =>
    BigInt(Math.round((performance.timeOrigin + performance.now()) * 1e6)),
  );
  const image = openSync(path.join(__dirname, "cue.memory"), "r");
  const size = readSync(image, go.memory);
  closeSync(image);
  const [expected = new ArrayBuffer(1)] = WebAssembly.Module.customSections(module, sealSection);
  const seal = go.memory.subarray(size - expected.byteLength, size);
  if (!seal.equals(Buffer.from(expected)))
    throw new Error("cue.memory does not belong to cue.wasm. Start vela-ls again, or else install it again.");
  seal.fill(0);
  // Collect rarely, which is faster, yet in time: garbage alone must not reach the cap.
  go.exports.collectGarbageAt(savesMemory ? 150 : 400, memoryBytes * 0.75);
  return go;
}

function answer(go: GoProgram, request: Request): WorkerReply {
  try {
    return { result: go.call(request) };
  } catch (error) {
    const detail = messageOf(error).split("\n", 1).join("");
    if (go.printed.includes("out of memory")) return { failure: "memory", detail };
    const isTooDeep = error instanceof RangeError || go.printed.includes("stack overflow");
    return { failure: isTooDeep ? "stack" : "crash", detail };
  }
}

const input = workerData as WorkerInput;
const module = input.module ?? new WebAssembly.Module(readFileSync(path.join(__dirname, "cue.wasm")));
const go = resume(module, input);
parentPort?.postMessage({ result: "", module } satisfies WorkerReply);
parentPort?.on("message", (request: WorkerRequest) => {
  if (request === "release") go.exports.release();
  else parentPort?.postMessage(answer(go, request));
});
