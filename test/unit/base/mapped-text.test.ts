import assert from "node:assert/strict";
import fc from "fast-check";
import { MappedText } from "../../../server/src/base/mapped-text";

suite("mapped text", () => {
  const file = MappedText.ofFile("file:///a", "0123456789");

  test("text that stands nowhere maps to the end of the span before it", () => {
    const piece = file.assemble([{ start: 2, end: 4 }, "xx", { start: 7, end: 9 }]);
    assert.equal(piece.text, "23xx78");
    assert.deepEqual(
      [0, 1, 2, 3, 4, 5, 6].map((offset) => piece.toFile(offset)),
      [2, 3, 4, 4, 7, 8, 9],
    );
    assert.deepEqual(
      [2, 4, 5, 7].map((offset) => piece.fromFile(offset)),
      [0, 2, undefined, 4],
    );
  });

  test("a span's end does not jump over a gap", () => {
    const piece = file.assemble([
      { start: 0, end: 2 },
      { start: 6, end: 8 },
    ]);
    assert.deepEqual(piece.locate({ start: 0, end: 2 }).span, { start: 0, end: 2 });
  });

  test("each character of a piece of a piece maps to itself in the file", () => {
    const spans = fc.array(fc.tuple(fc.nat(12), fc.nat(6)), { maxLength: 5 });
    const cut = (text: MappedText, picks: [number, number][]) =>
      text.assemble(
        picks.map(([at, length]) => ({
          start: Math.min(at, text.text.length),
          end: Math.min(at + length, text.text.length),
        })),
      );
    const property = fc.property(spans, spans, (first, second) => {
      const piece = cut(cut(file, first), second);
      return [...piece.text].every((character, offset) => file.text[piece.toFile(offset)] === character);
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });
});
