/** server/cue-wasm in a WebAssembly instance, with the little of an operating system that Go asks for. */

/** `args` is JSON. */
export interface Request {
  readonly operation: string;
  readonly args: string;
  readonly text: string;
}

export function requestOf(operation: string, all: object): Request {
  const { text = "", ...args } = all as { text?: string };
  return { operation, args: JSON.stringify(args), text };
}

interface Exports {
  _initialize(): void;
  call(nameEnd: number, argsEnd: number, size: number): number;
  release(): void;
  collectGarbageAt(percent: number, bytes: number): void;
  collectIfDue(): void;
}

/** Of cue.wasm. It holds the bytes in which the matching cue.memory ends. */
export const sealSection = "memory seal";

/** WASI's error numbers. */
const errno = { none: 0, badDescriptor: 8, unsupported: 52 };

const pageBytes = 65536;

/** Go grows its memory in small steps, and V8 collects garbage at each. A page costs nothing until it is used. */
const initialBytes = 128 * 2 ** 20;

/** Go's linker sets no cap, and a worker's `resourceLimits` do not cover this memory. */
export function newMemory(capBytes: number): WebAssembly.Memory {
  return new WebAssembly.Memory({ initial: initialBytes / pageBytes, maximum: capBytes / pageBytes });
}

export class GoProgram {
  readonly exports: Exports & WebAssembly.Exports;
  /** What Go printed during the last call. It must never reach stdout, which carries the protocol. */
  printed = "";
  private request = Buffer.alloc(0);
  private reply = "";

  /** `nanoseconds` is Go's only clock. */
  constructor(
    module: WebAssembly.Module,
    private readonly pages: WebAssembly.Memory,
    private readonly nanoseconds: () => bigint,
  ) {
    const host = {
      memory: pages,
      readRequest: (into: number): number => this.request.copy(this.memory, into),
      reply: (start: number, size: number): string => (this.reply = this.textAt(start, size)),
    };
    const refused = WebAssembly.Module.imports(module).map(({ name }) => [name, () => errno.unsupported]);
    const system = { ...(Object.fromEntries(refused) as object), ...this.system() };
    const { exports } = new WebAssembly.Instance(module, { host, wasi_snapshot_preview1: system });
    this.exports = exports as typeof this.exports;
  }

  /** Good until the next call, which may grow the memory. */
  get memory(): Buffer {
    return Buffer.from(this.pages.buffer);
  }

  /** The result is JSON. After it has thrown, the program is of no more use. */
  call({ operation, args, text }: Request): string {
    this.printed = "";
    this.request = Buffer.from(operation + args + text);
    const argsEnd = operation.length + Buffer.byteLength(args);
    if (!this.exports.call(operation.length, argsEnd, this.request.length)) throw new Error(this.reply);
    return this.reply;
  }

  private textAt(start: number, size: number): string {
    return this.memory.toString("utf8", start, start + size);
  }

  /** No files, no environment and no randomness. Go reads its arguments, and klog panics if there is none. */
  private system(): Record<string, (...args: number[]) => number> {
    const store = (...pairs: [at: number, value: number][]): number => {
      for (const [at, value] of pairs) this.memory.writeUInt32LE(value, at);
      return errno.none;
    };
    return {
      args_sizes_get: (count, size) => store([count, 1], [size, 4]),
      args_get: (pointers, text) => store([pointers, text], [text, 0]),
      environ_sizes_get: (count, size) => store([count, 0], [size, 0]),
      random_get: () => errno.none,
      sched_yield: () => errno.none,
      poll_oneoff: (_subscriptions, _events, _count, happened) => store([happened, 0]),
      fd_prestat_get: () => errno.badDescriptor,
      clock_time_get: (_clock, _precision, at) => {
        this.memory.writeBigUInt64LE(this.nanoseconds(), at);
        return errno.none;
      },
      // Go writes one buffer at a time.
      fd_write: (_descriptor, buffers, _count, written) => {
        const size = this.memory.readUInt32LE(buffers + 4);
        if (this.printed.length < 1000) this.printed += this.textAt(this.memory.readUInt32LE(buffers), size);
        return store([written, size]);
      },
      proc_exit: () => {
        throw new Error(this.printed);
      },
    };
  }
}
