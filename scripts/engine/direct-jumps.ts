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
 * that ends before its target is still open. Whatever looks different is left as it is.
 */
import { type Instruction, make, op } from "./instructions";

const placeVariable = 0;
const noResult = 0x40;

export function withDirectJumps(instructions: readonly Instruction[]): readonly Instruction[] {
  const tableAt = instructions.findIndex(({ code }) => code === op.brTable);
  const table = instructions[tableAt]?.operands.slice(1);
  if (table?.[0] !== 0 || !isOnPlace(instructions[tableAt - 1], op.localGet)) return instructions;
  const head = instructions.slice(0, tableAt - 1);
  const loopAt = head.findIndex(({ code }) => code === op.loop);
  const [tableDepth, loopDepth] = [head.filter(opens).length, head.slice(0, loopAt + 1).filter(opens).length];

  // Nearly every call starts at the first piece.
  const result = [...head, make(op.localGet, placeVariable), make(op.i32Eqz), make(op.brIf, 0)];
  let [depth, innermostPiece, needsLoop] = [tableDepth, tableDepth, false];
  for (const instruction of instructions.slice(tableAt - 1)) {
    if (opens(instruction)) depth++;
    if (instruction.code === op.end) innermostPiece = Math.min(innermostPiece, --depth);
    if (leadsTo(instruction, depth - loopDepth) && loopAt >= 0) {
      const piece = instruction.code === op.br ? pieceOf(result.slice(-2), table) : undefined;
      if (piece !== undefined && tableDepth - piece <= innermostPiece) {
        result.splice(-2, 2, make(op.br, depth - tableDepth + piece));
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

function leadsTo({ code, operands }: Instruction, levels: number): boolean {
  if (code === op.brTable) return operands.includes(levels, 1);
  return (code === op.br || code === op.brIf) && operands[0] === levels;
}

function isOnPlace(instruction: Instruction | undefined, code: number): boolean {
  return instruction?.code === code && instruction.operands[0] === placeVariable;
}

function pieceOf([place, set]: readonly Instruction[], table: readonly number[]): number | undefined {
  if (place?.code !== op.i32Const || !isOnPlace(set, op.localSet)) return undefined;
  return table[place.operands[0] ?? -1] ?? table.at(-1);
}

/** Turns a final `if br end` into `br_if`. */
function foldCondition(result: Instruction[]): void {
  if (result.at(-1)?.code !== op.end) return;
  const [condition, jump] = result.slice(-3);
  const levels = jump?.code === op.br ? (jump.operands[0] ?? 0) : 0;
  if (condition?.code === op.if && levels > 0) result.splice(-3, 3, make(op.brIf, levels - 1));
}
