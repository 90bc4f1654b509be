import assert from "node:assert/strict";
import { MappedText } from "../../../server/src/base/mapped-text";
import { stringParts } from "../../../server/src/cue/syntax/strings";

/** Checks the value of a literal, and that an `X` in it maps back to its place. */
function checkString(literal: string, expected: string) {
  const text = `a: ${literal}`;
  const value = MappedText.ofFile("a.cue", text).assemble(stringParts(text, { start: 3, end: text.length }));
  assert.equal(value.text, expected);
  if (expected.includes("X")) assert.equal(value.toFile(expected.indexOf("X")), text.indexOf("X"));
}

suite("CUE strings", () => {
  test("empty", () => checkString('""', ""));
  test("escapes", () => checkString('"\\"\\n\\\\\\u00e9\\U0001F600X"', '"\n\\é😀X'));
  test("bytes", () => checkString("'\\x41\\101\\'X'", "AA'X"));
  test("hashes switch off plain escapes", () => checkString('#"\\n"\\#tX"#', '\\n"\tX'));
  test("several lines", () => checkString('"""\n\t\ta\n\n\t\t\tX\n\t\t"""', "a\n\n\tX"));
  test("several lines, with CRLF", () => checkString('#"""\r\n  a\r\n  X\r\n  """#', "a\nX"));
  test("no lines", () => checkString('"""\n\t"""', ""));
  test("without the closing quote", () => checkString('"aX', "aX"));
  test("without the closing quotes", () => checkString('"""\n\ta\n\tX', "a\nX"));
});
