import assert from "node:assert/strict";
import fc from "fast-check";
import { unsigned } from "../../../scripts/engine/binary";
import { op } from "../../../scripts/engine/instructions";
import { tuned } from "../../../scripts/engine/tuning";

const [i32, noResult, trace, steps] = [0x7f, 0x40, 1, 2];
const [add, multiply, remainder, above, leave] = [0x6a, 0x6c, 0x70, 0x4b, 0x0f];
const sized = (bytes: number[]) => [...unsigned(bytes.length), ...bytes];

/** A function in Go's manner. Its result depends on the order in which its pieces ran. */
function programOf(pieces: { target: number; isConditional: boolean }[]) {
  // prettier-ignore
  const code = [
    1, 2, i32, op.loop, noResult, ...pieces.flatMap(() => [op.block, noResult]),
    op.localGet, 0, op.brTable, pieces.length - 1, ...pieces.keys(),
    ...pieces.flatMap(({ target, isConditional }, index) => {
      const toLoop = pieces.length - 1 - index + Number(isConditional);
      const jump = [op.i32Const, target % pieces.length, op.localSet, 0, op.br, toLoop];
      return [
        op.end,
        op.localGet, trace, op.i32Const, 31, multiply, op.i32Const, index + 1, add, op.localSet, trace,
        op.localGet, steps, op.i32Const, 1, add, op.localSet, steps,
        op.localGet, steps, op.i32Const, 40, above, op.if, noResult, op.localGet, trace, leave, op.end,
        ...(isConditional ? [op.localGet, trace, op.i32Const, 3, remainder, op.if, noResult, ...jump, op.end] : jump),
      ];
    }),
    op.end, op.localGet, trace, op.end,
  ];
  // prettier-ignore
  return Buffer.from([
    ...Buffer.from("\0asm"), 1, 0, 0, 0,
    1, ...sized([1, 0x60, 1, i32, 1, i32]),
    3, ...sized([1, 0]),
    7, ...sized([1, 1, ...Buffer.from("f"), 0, 0]),
    10, ...sized([1, ...sized(code)]),
  ]);
}

function resultsOf(binary: Buffer, places: number) {
  const { f } = new WebAssembly.Instance(new WebAssembly.Module(binary), {}).exports as {
    f(place: number): number;
  };
  return Array.from({ length: places }, (_, place) => f(place));
}

suite("direct jumps", () => {
  test("run a function's pieces in the same order, wherever it is resumed", () => {
    const piece = fc.record({ target: fc.nat(), isConditional: fc.boolean() });
    fc.assert(
      fc.property(fc.array(piece, { minLength: 1, maxLength: 12 }), (pieces) => {
        const binary = programOf(pieces);
        assert.deepEqual(resultsOf(tuned(binary), pieces.length), resultsOf(binary, pieces.length));
      }),
      { seed: 1, numRuns: 300 },
    );
  });

  test("no longer set the place for a jump forwards", () => {
    const binary = programOf([2, 0, 1].map((target) => ({ target, isConditional: true })));
    const setPlaces = (program: Buffer) =>
      [0, 1, 2].filter((place) => program.includes(Buffer.from([op.i32Const, place, op.localSet, 0])));
    assert.deepEqual(setPlaces(binary), [0, 1, 2]);
    assert.deepEqual(setPlaces(tuned(binary)), [0, 1]);
  });
});
