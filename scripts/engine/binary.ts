/** Reads and writes the sections of a WebAssembly binary. */

const headerBytes = 8;

export const sectionIds = {
  custom: 0,
  import: 2,
  function: 3,
  memory: 5,
  global: 6,
  export: 7,
  code: 10,
  data: 11,
  dataCount: 12,
};

/** `change` gives a section's new content, or nothing to drop it. */
export function withSections(
  binary: Buffer,
  change: (id: number, content: Buffer) => Buffer | undefined,
): Buffer {
  const parts = [binary.subarray(0, headerBytes)];
  for (let offset = headerBytes; offset < binary.length;) {
    const id = binary.readUInt8(offset);
    const size = readNumber(binary, offset + 1);
    offset = size.end + size.value;
    const content = change(id, binary.subarray(size.end, offset));
    if (content) parts.push(Buffer.from([id, ...unsigned(content.length)]), content);
  }
  return Buffer.concat(parts);
}

export function withCustomSection(binary: Buffer, name: string, bytes: Buffer): Buffer {
  const content = [...spelt(name), ...bytes];
  return Buffer.concat([binary, Buffer.from([sectionIds.custom, ...unsigned(content.length), ...content])]);
}

/** Appends to a section that is a counted list. */
export function withEntries(section: Buffer, entries: readonly number[][]): Buffer {
  const count = readNumber(section, 0);
  return Buffer.from([
    ...unsigned(count.value + entries.length),
    ...section.subarray(count.end),
    ...entries.flat(),
  ]);
}

export function spelt(name: string): number[] {
  return [name.length, ...Buffer.from(name)];
}

/** Unsigned LEB128. */
export function readNumber(binary: Buffer, start: number): { value: number; end: number } {
  let value = 0;
  for (let index = 0; ; index++) {
    const byte = binary.readUInt8(start + index);
    value += (byte % 128) * 128 ** index;
    if (byte < 128) return { value, end: start + index + 1 };
  }
}

export function unsigned(value: number): number[] {
  return value < 128 ? [value] : [128 + (value % 128), ...unsigned(Math.floor(value / 128))];
}

export function signed(value: bigint): number[] {
  const low = Number(value & 127n);
  return value >= -64n && value < 64n ? [low] : [128 + low, ...signed(value >> 7n)];
}
