/** Splits a WebAssembly function into instructions. */
import { readNumber, unsigned } from "./binary";

// prettier-ignore
export const op = {
  block: 0x02, loop: 0x03, if: 0x04, end: 0x0b, br: 0x0c, brIf: 0x0d, brTable: 0x0e,
  localGet: 0x20, localSet: 0x21, i32Const: 0x41, i64Const: 0x42, i32Eqz: 0x45,
};

export interface Instruction {
  readonly code: number;
  /** Read as unsigned, so a negative constant comes out wrong. */
  readonly operands: readonly number[];
  readonly bytes: Uint8Array | readonly number[];
}

/** The first and last code of a range, and how many numbers follow each. */
const operandCounts = [
  [0x00, 0x01, 0], // unreachable, nop
  [0x02, 0x04, 1], // block, loop, if
  [0x05, 0x05, 0], // else
  [0x0b, 0x0b, 0], // end
  [0x0c, 0x0e, 1], // branches
  [0x0f, 0x0f, 0], // return
  [0x10, 0x10, 1], // call
  [0x11, 0x11, 2], // call_indirect
  [0x1a, 0x1b, 0], // drop, select
  [0x20, 0x24, 1], // variables
  [0x28, 0x3e, 2], // loads and stores
  [0x3f, 0x42, 1], // the memory's size, integer constants
  [0x43, 0xc4, 0], // float constants, arithmetic
  [0xfc00, 0xfc07, 0], // saturating conversions
  [0xfc0a, 0xfc0a, 2], // memory.copy
  [0xfc0b, 0xfc0b, 1], // memory.fill
] as const;

const floatBytes: Readonly<Record<number, number>> = { 0x43: 4, 0x44: 8 };

export function make(code: number, ...operands: number[]): Instruction {
  return { code, operands, bytes: [code, ...operands.flatMap(unsigned)] };
}

/** Gives none if one is not among those that Go emits today. */
export function instructionsIn(body: Buffer): Instruction[] | undefined {
  const instructions: Instruction[] = [];
  for (let start = 0, end = 0; start < body.length; start = end) {
    let code = body.readUInt8(end++);
    if (code === 0xfc) code = 0xfc00 + body.readUInt8(end++);
    let count: number | undefined = operandCounts.find(([first, last]) => first <= code && code <= last)?.[2];
    if (count === undefined) return undefined;
    const operands: number[] = [];
    while (operands.length < count) {
      const operand = readNumber(body, end);
      // A table gives its length first, and then its targets and a default.
      if (code === op.brTable && operands.length === 0) count = operand.value + 2;
      operands.push(operand.value);
      end = operand.end;
    }
    end += floatBytes[code] ?? 0;
    instructions.push({ code, operands, bytes: body.subarray(start, end) });
  }
  return instructions;
}
