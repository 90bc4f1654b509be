/**
 * Go resumes a goroutine in mid-function, so a function takes a place as its parameter, and looks like this:
 *
 *     loop
 *       block block block
 *         br_table place
 *       end  first piece
 *       end  second piece
 *       end  third piece
 *     end
 *
 * Each jump sets the place, and goes round the loop and through the table. A jump forwards need not: the block
 * that ends before its target is still open.
 */
import { type Instruction, make, op } from "./instructions";

const placeVariable = 0;
const noResult = 0x40;

export function withDirectJumps(instructions: readonly Instruction[]): readonly Instruction[] {
  const tableAt = instructions.findIndex(({ code }) => code === op.brTable);
  const table = instructions[tableAt]?.operands.slice(1);
  if (table === undefined) return instructions;
  const head = instructions.slice(0, tableAt - 1);
  const loopAt = head.findIndex(({ code }) => code === op.loop);
  const [tableDepth, loopDepth] = [head.filter(opens).length, head.slice(0, loopAt + 1).filter(opens).length];

  // Nearly every call starts at the first piece.
  const result = [...head, make(op.localGet, placeVariable), make(op.i32Eqz), make(op.brIf, 0)];
  let [depth, innermostPiece, needsLoop] = [tableDepth, tableDepth, false];
  for (const instruction of instructions.slice(tableAt - 1)) {
    if (opens(instruction)) depth++;
    if (instruction.code === op.end) innermostPiece = Math.min(innermostPiece, --depth);
    if (instruction.code === op.br && instruction.operands[0] === depth - loopDepth && loopAt >= 0) {
      const target = tableDepth - pieceOf(result.slice(-2), table);
      if (target <= innermostPiece) {
        result.splice(-2, 2, make(op.br, depth - target));
        continue;
      }
      needsLoop = true;
    }
    result.push(instruction);
    foldCondition(result);
  }
  if (loopAt >= 0 && !needsLoop) result[loopAt] = make(op.block, noResult);
  return result;
}

function opens({ code }: Instruction): boolean {
  return code === op.block || code === op.loop || code === op.if;
}

function pieceOf([place, set]: readonly Instruction[], table: readonly number[]): number {
  const isUsual =
    place?.code === op.i32Const && set?.code === op.localSet && set.operands[0] === placeVariable;
  const piece = table[place?.operands[0] ?? -1] ?? table.at(-1);
  if (!isUsual || piece === undefined)
    throw new Error("Go emitted a jump that does not set its place first.");
  return piece;
}

/** Turns a final `if br end` into `br_if`. */
function foldCondition(result: Instruction[]): void {
  if (result.at(-1)?.code !== op.end) return;
  const [condition, jump] = result.slice(-3);
  const levels = jump?.code === op.br ? (jump.operands[0] ?? 0) : 0;
  if (condition?.code === op.if && levels > 0) result.splice(-3, 3, make(op.brIf, levels - 1));
}
