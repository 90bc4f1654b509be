/** The thread that runs server/cue-wasm. It answers each message in turn. */
import { closeSync, openSync, readSync } from "node:fs";
import path from "node:path";
import { setFlagsFromString } from "node:v8";
import { parentPort, workerData } from "node:worker_threads";
import { messageOf } from "../base/problem";
import { GoProgram, newMemory, type Request, sealSection } from "./go-program";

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

/** Jobs that belong together follow each other sooner than this, and keystrokes later. */
const pauseMilliseconds = 20;

/** The file passes through the program's memory, whose pages the system must provide next in any case. */
function compile(memory: WebAssembly.Memory): WebAssembly.Module {
  const bytes = readInto(memory, "cue.wasm");
  const module = new WebAssembly.Module(bytes);
  bytes.fill(0);
  return module;
}

function readInto(memory: WebAssembly.Memory, name: string): Buffer {
  const file = openSync(path.join(__dirname, name), "r");
  let size = 0;
  for (let read = 1; read > 0; size += read) read = readSync(file, Buffer.from(memory.buffer, size));
  closeSync(file);
  return Buffer.from(memory.buffer, 0, size);
}

/** The build has started Go, and saved its memory. This goes on from there. */
function resume(module: WebAssembly.Module, memory: WebAssembly.Memory, input: WorkerInput): GoProgram {
  const go = new GoProgram(module, memory, () => process.hrtime.bigint());
  const image = readInto(memory, "cue.memory");
  const [expected = new ArrayBuffer(1)] = WebAssembly.Module.customSections(module, sealSection);
  const seal = image.subarray(-expected.byteLength);
  if (!seal.equals(Buffer.from(expected)))
    throw new Error("cue.memory does not belong to cue.wasm. Start vela-ls again, or else install it again.");
  seal.fill(0);
  // Collect rarely, which is faster, yet in time: garbage alone must not reach the cap.
  go.exports.collectGarbageAt(input.savesMemory ? 150 : 400, input.memoryBytes * 0.75);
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

// By default V8 checks all its code first, and then optimises so eagerly that it starves the first evaluations.
// These are set no sooner, because after any change of a flag Node must compile its own modules from their text.
setFlagsFromString("--wasm-lazy-validation");
setFlagsFromString("--wasm-tiering-budget=600000000");

const input = workerData as WorkerInput;
const memory = newMemory(input.memoryBytes);
const module = input.module ?? compile(memory);
const go = resume(module, memory, input);
parentPort?.postMessage({ result: "", module } satisfies WorkerReply);
let pause: NodeJS.Timeout | undefined;
parentPort?.on("message", (request: WorkerRequest) => {
  clearTimeout(pause);
  if (request !== "release") return parentPort?.postMessage(answer(go, request));
  go.exports.release();
  pause = setTimeout(() => go.exports.collectIfDue(), pauseMilliseconds);
});
