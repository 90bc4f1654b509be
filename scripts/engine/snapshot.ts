/**
 * Starts the engine at build time, and saves its state. A worker then need not run Go's package
 * initialisers, nor have V8 compile them, which is a third of its way to a first result.
 */
import { createHash } from "node:crypto";
import { warmUpCalls } from "../../server/src/host/engine-warm-up";
import { GoProgram, requestOf, sealSection } from "../../server/src/host/go-program";
import { readNumber, sectionIds, signed, unsigned, withCustomSection, withSections } from "./binary";
import { op } from "./instructions";

const pageBytes = 65536;

/** Go grows its memory in small steps, and V8 collects garbage at each. A page costs nothing until it is used. */
const initialBytes = 128 * 2 ** 20;

/** From WebAssembly's binary format. */
const code = { global: 3, i32: 0x7f, i64: 0x7e, mutable: 1 };

export interface Snapshot {
  /** Without data, and with the globals as they were left. */
  readonly binary: Buffer;
  /** To be loaded before the first call. All that follows it is zero. It ends in a seal, which the binary has too. */
  readonly memory: Buffer;
}

/** The cap goes into the binary: Go's linker sets none, and a worker's `resourceLimits` do not cover this memory. */
export function snapshotOf(linked: Buffer, capBytes: number): Snapshot {
  const sized = withSections(linked, (id, content) =>
    id === sectionIds.memory ? memorySection(capBytes) : content,
  );
  // A clock that only counts keeps the build reproducible, and lies before any real time.
  let ticks = 0n;
  const go = new GoProgram(new WebAssembly.Module(withGlobalsExported(sized)), () => (ticks += 1000n));
  go.exports._initialize();
  for (const [operation, args] of warmUpCalls) go.call(requestOf(operation, args));
  go.exports.release();

  const binary = withSections(sized, (id, content) => {
    if (id === sectionIds.data || id === sectionIds.dataCount) return undefined;
    if (id !== sectionIds.global) return content;
    return globalSection(globalsIn(content).map((name) => (go.exports[name] as WebAssembly.Global).value));
  });
  const memory = go.memory.subarray(0, go.memory.findLastIndex(Boolean) + 1);
  const seal = createHash("sha256").update(binary).update(memory).digest();
  return { binary: withCustomSection(binary, sealSection, seal), memory: Buffer.concat([memory, seal]) };
}

function globalsIn(section: Buffer): string[] {
  return Array.from({ length: readNumber(section, 0).value }, (_, index) => `global${index}`);
}

/** Go keeps its registers in globals, which only an export lets us read. */
function withGlobalsExported(binary: Buffer): Buffer {
  let globals: string[] = [];
  return withSections(binary, (id, content) => {
    if (id === sectionIds.global) globals = globalsIn(content);
    if (id !== sectionIds.export) return content;
    const count = readNumber(content, 0);
    const added = globals.flatMap((name, index) => [name.length, ...Buffer.from(name), code.global, index]);
    return Buffer.from([...unsigned(count.value + globals.length), ...content.subarray(count.end), ...added]);
  });
}

function memorySection(capBytes: number): Buffer {
  const [count, hasMaximum] = [1, 1];
  return Buffer.from([
    count,
    hasMaximum,
    ...unsigned(initialBytes / pageBytes),
    ...unsigned(capBytes / pageBytes),
  ]);
}

/** JavaScript sees an i64 as a bigint. */
function globalSection(values: readonly (number | bigint)[]): Buffer {
  const globals = values.flatMap((value) => {
    const [type, constant] = typeof value === "bigint" ? [code.i64, op.i64Const] : [code.i32, op.i32Const];
    return [type, code.mutable, constant, ...signed(BigInt(value)), op.end];
  });
  return Buffer.from([...unsigned(values.length), ...globals]);
}
