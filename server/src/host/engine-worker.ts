/** The thread that runs server/cue-wasm. It answers each message in turn. */
import { readFileSync } from "node:fs";
import path from "node:path";
import { runInThisContext } from "node:vm";
import { parentPort, workerData } from "node:worker_threads";

export interface WorkerInput {
  /** Without one, the worker compiles cue.wasm. */
  module?: WebAssembly.Module;
  memoryBytes: number;
  savesMemory: boolean;
}

export type WorkerRequest = { operation: string; args: string } | "release";

/** The first, which is unasked, says that the worker is ready and has its module. */
export type WorkerReply =
  { result: string; module?: WebAssembly.Module } | { failure: "memory" | "stack" | "crash"; detail: string };

/** What Go's loader and our bridge put on the global object. */
interface GoGlobals {
  Go: new () => {
    env: Record<string, string>;
    importObject: WebAssembly.Imports;
    run(instance: WebAssembly.Instance): Promise<void>;
  };
  fs: { writeSync(descriptor: number, bytes: Uint8Array): number };
  cueCall(operation: string, args: string): string | Error | undefined;
  cueRelease(): void;
}

const globals = globalThis as unknown as GoGlobals;

/** What Go printed during the current call. It must never reach stdout, which carries the protocol. */
let printed = "";

function start({ module: given, memoryBytes, savesMemory }: WorkerInput): WebAssembly.Module {
  const module = given ?? new WebAssembly.Module(readFileSync(path.join(__dirname, "cue.wasm")));
  runInThisContext(readFileSync(path.join(__dirname, "wasm_exec.js"), "utf8"));
  globals.fs.writeSync = (_descriptor, bytes) => {
    if (printed.length < 1000) printed += Buffer.from(bytes).toString();
    return bytes.length;
  };
  const go = new globals.Go();
  // Collect rarely, which is faster, yet in time: garbage alone must not reach the cap.
  go.env = { GOGC: savesMemory ? "200" : "400", GOMEMLIMIT: String(memoryBytes * 0.75) };
  void go.run(new WebAssembly.Instance(module, go.importObject));
  return module;
}

function answer(operation: string, args: string): WorkerReply {
  printed = "";
  try {
    const result = globals.cueCall(operation, args);
    if (typeof result === "string") return { result };
    return failure(result?.message ?? printed);
  } catch (error) {
    return error instanceof RangeError ? { failure: "stack", detail: error.message } : failure(String(error));
  }
}

function failure(detail: string): WorkerReply {
  if (printed.includes("out of memory")) return { failure: "memory", detail };
  if (printed.includes("stack overflow")) return { failure: "stack", detail };
  return { failure: "crash", detail: detail.split("\n", 1).join("") };
}

parentPort?.postMessage({ result: "", module: start(workerData as WorkerInput) } satisfies WorkerReply);
parentPort?.on("message", (request: WorkerRequest) => {
  if (request === "release") globals.cueRelease();
  else parentPort?.postMessage(answer(request.operation, request.args));
});
