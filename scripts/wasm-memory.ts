const headerBytes = 8;
const memorySection = 5;
const pageBytes = 65536;

/**
 * Writes a maximum into a WebAssembly binary's memory section. Go's linker sets none, and a worker's
 * `resourceLimits` do not cover WebAssembly memory.
 */
export function withMemoryCap(binary: Buffer, bytes: number): Buffer {
  for (let offset = headerBytes; offset < binary.length;) {
    const size = readNumber(binary, offset + 1);
    const end = size.end + size.value;
    if (binary[offset] === memorySection) {
      const count = readNumber(binary, size.end);
      const minimum = readNumber(binary, count.end + 1);
      const hasMaximum = 1;
      const body = [1, hasMaximum, ...encode(minimum.value), ...encode(Math.floor(bytes / pageBytes))];
      const section = Buffer.from([memorySection, ...encode(body.length), ...body]);
      return Buffer.concat([binary.subarray(0, offset), section, binary.subarray(end)]);
    }
    offset = end;
  }
  throw new Error("The engine's binary has no memory section.");
}

/** Unsigned LEB128. */
function readNumber(binary: Buffer, start: number): { value: number; end: number } {
  let value = 0;
  for (let index = 0; ; index++) {
    const byte = binary.readUInt8(start + index);
    value += (byte % 128) * 128 ** index;
    if (byte < 128) return { value, end: start + index + 1 };
  }
}

function encode(value: number): number[] {
  return value < 128 ? [value] : [128 + (value % 128), ...encode(Math.floor(value / 128))];
}
