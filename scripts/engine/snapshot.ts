/**
 * Starts the engine at build time, and saves its state. A worker then need not run Go's package
 * initialisers, nor have V8 compile them, which is a third of its way to a first result.
 */
import { createHash } from "node:crypto";
import { engineLimits } from "../../server/src/cue/engine/engine";
import { warmUpCalls } from "../../server/src/host/engine-warm-up";
import { GoProgram, newMemory, requestOf, sealSection } from "../../server/src/host/go-program";
import {
  readNumber,
  sectionIds,
  signed,
  spelt,
  unsigned,
  withCustomSection,
  withEntries,
  withSections,
} from "./binary";
import { op } from "./instructions";

/** From WebAssembly's binary format. */
const code = { memory: 2, global: 3, i32: 0x7f, i64: 0x7e, mutable: 1 };

export interface Snapshot {
  /** Without data, and with the globals as they were left. */
  readonly binary: Buffer;
  /** To be loaded before the first call. All that follows it is zero. It ends in a seal, which the binary has too. */
  readonly memory: Buffer;
}

export function snapshotOf(linked: Buffer): Snapshot {
  const unstarted = withMemoryImported(linked);
  const module = new WebAssembly.Module(withGlobalsExported(unstarted));
  // A clock that only counts keeps the build reproducible, and lies before any real time.
  let ticks = 0n;
  const go = new GoProgram(module, newMemory(engineLimits.memoryBytes), () => (ticks += 1000n));
  go.exports._initialize();
  for (const [operation, args] of warmUpCalls) go.call(requestOf(operation, args));
  go.exports.release();

  const binary = withSections(unstarted, (id, content) => {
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
    return withEntries(
      content,
      globals.map((name, index) => [...spelt(name), code.global, index]),
    );
  });
}

/** Whoever runs it then chooses the memory's size and cap. */
function withMemoryImported(binary: Buffer): Buffer {
  const [hasMaximum, minimum] = [0, 0];
  const added = [...spelt("host"), ...spelt("memory"), code.memory, hasMaximum, minimum];
  return withSections(binary, (id, content) => {
    if (id === sectionIds.memory) return undefined;
    return id === sectionIds.import ? withEntries(content, [added]) : content;
  });
}

/** JavaScript sees an i64 as a bigint. */
function globalSection(values: readonly (number | bigint)[]): Buffer {
  const globals = values.flatMap((value) => {
    const [type, constant] = typeof value === "bigint" ? [code.i64, op.i64Const] : [code.i32, op.i32Const];
    return [type, code.mutable, constant, ...signed(BigInt(value)), op.end];
  });
  return Buffer.from([...unsigned(values.length), ...globals]);
}
