import assert from "node:assert/strict";
import fc from "fast-check";
import { Document, isCollection, visit } from "yaml";
import { type Json, type JsonPath, withValueAt } from "../../../server/src/base/json";
import { MappedText } from "../../../server/src/base/mapped-text";
import { readYaml } from "../../../server/src/yaml/read";
import { rewriteValue } from "../../../server/src/yaml/rewrite";

const read = (text: string) => readYaml(MappedText.ofFile("", text))[0].root!.value;

/** Gives `a` a value, with either kind of line break. */
function check(before: string, value: Json, after: string, path: JsonPath = ["a"]) {
  assert.equal(rewriteValue(before, path, value), after);
  const crlf = (text: string) => text.replaceAll("\n", "\r\n");
  if (before.includes("\n")) assert.equal(rewriteValue(crlf(before), path, value), crlf(after));
}

suite("rewriting a YAML value", () => {
  test("changes only the scalars that differ, in their own quotes", () =>
    check(
      "a:\n  # why\n  n:   1  # one\n  s: 'x'\n  f: { p: 0x10, q: \"y\" }\n",
      { false: 2, s: "it's", f: { p: 16, q: "z" } },
      "a:\n  # why\n  n:   2  # one\n  s: 'it''s'\n  f: { p: 0x10, q: \"z\" }\n",
    ));

  test("writes nothing into the comment after a key", () =>
    check("a: # why\n  b: 1\n", null, "a: # why\n  null\n"));

  test("quotes what kubectl would misread", () => check("a: [x, x]\n", ["on", "b,c"], 'a: ["on", "b,c"]\n'));

  test("adds and removes entries in the style of their map", () => {
    check("a:\n  b: 1 # b\n  c: 2\nz: 0\n", { b: 1, d: { e: 1 } }, "a:\n  b: 1 # b\n  d:\n    e: 1\nz: 0\n");
    check("a: {b: 1, c: 2}\n", { c: 2, d: { e: 1 } }, "a: {c: 2, d: {e: 1}}\n");
    check("a:\n  b: 1 # b\n", {}, "a: {} # b\n");
    check("a:\n- b: 1\n  c: 2\n", [{ c: 2 }], "a:\n- c: 2\n");
  });

  test("keeps the comments of the items that stay", () => {
    check("a:\n- 1 # one\n- 2\n- 3 # three\n", [1, 3], "a:\n- 1 # one\n- 3 # three\n");
    check("a:\n- 1 # one\n- 3 # three\n", [1, 2, 3], "a:\n- 1 # one\n- 2\n- 3 # three\n");
    check("a:\n- {b: 1}\n", [{ b: 1 }, { b: 2 }], "a:\n- {b: 1}\n- {b: 2}\n");
  });

  test("fills a key that is empty or missing", () => {
    check("a: # soon\nz: 0\n", { b: [1] }, "a: # soon\n  b:\n  - 1\nz: 0\n");
    check("a: {}\n", { b: 1 }, "a:\n  b: 1\n");
    check("z: 0", { b: 1 }, "z: 0\na:\n  b: 1");
    check("z: |\n  text", 1, "a: 1\nz: |\n  text");
  });

  test("keeps a block of text a block", () => check("a: |\n  x\nz: 0\n", "y\nz\n", "a: |\n  y\n  z\nz: 0\n"));

  test("drops a tag that no longer fits", () => check("a: !!str 1\n", 2, "a: 2\n"));

  test("writes out an alias instead of changing its anchor", () =>
    check(
      "z: &s {b: 1, c: 2}\na: *s # same\n",
      { b: 1, c: 3 },
      "z: &s {b: 1, c: 2}\na: {b: 1, c: 3} # same\n",
    ));

  test("hands an anchor on to its first alias", () =>
    check("a: &s\n  b: 1\nx: *s\nz: *s\n", { b: 2 }, "a:\n  b: 2\nx: &s {b: 1}\nz: *s\n"));

  test("overrides what a merge key brings, and writes out the rest to remove it", () => {
    const shared = "z: &s {b: 1, c: 2}\n";
    check(`${shared}a:\n  <<: *s\n`, { b: 1, c: 3 }, `${shared}a:\n  <<: *s\n  c: 3\n`);
    check(`${shared}a:\n  <<: *s\n  c: 3\n`, { b: 1 }, `${shared}a:\n  <<: {b: 1}\n`);
  });

  test("leaves a broken file alone", () => assert.equal(rewriteValue("a: [1\n", ["a"], 2), undefined));

  test("gives any value, in any style, and changes no other", () => {
    const { value } = fc.letrec<{ value: Json }>((tie) => ({
      value: fc.oneof(
        { maxDepth: 3 },
        fc.constantFrom<Json>(
          1,
          2,
          true,
          null,
          "",
          "x",
          "a: b",
          "a, b",
          "# no",
          "two\nlines\n",
          "kept\n\n",
          "?",
        ),
        fc.array(tie("value"), { maxLength: 3 }),
        fc.dictionary(fc.constantFrom("b", "c", "d e"), tie("value"), { noNullPrototype: true }),
      ),
    }));
    const styles = fc.infiniteStream(fc.nat(5));
    const property = fc.property(value, value, value, styles, (shared, own, wanted, dice) => {
      const roll = () => dice.next().value;
      // An object that stands in two places becomes an anchor and an alias.
      const document = new Document({
        b: shared,
        a: roll() < 2 ? shared : { b: own, c: shared },
        z: [own, shared],
      });
      visit(document, {
        Value(place, node) {
          if (isCollection(node)) node.flow = roll() === 0 || node.items.length === 0;
          else if (place !== "key" && roll() === 0) node.comment = " note";
        },
      });
      const written = document.toString({ indentSeq: roll() < 3 });
      const text = roll() < 2 ? written.replaceAll("\n", "\r\n") : written;
      const key = roll() < 2 ? "b" : "a";
      const after = rewriteValue(text, [key], wanted);
      assert.ok(after !== undefined, text);
      assert.deepEqual(read(after), withValueAt(read(text), [key], wanted));
      if (text.includes("\r")) assert.doesNotMatch(after, /(?<!\r)\n/);
    });
    fc.assert(property, { seed: 7, numRuns: Number(process.env.VELA_RUNS ?? 300) });
  });
});
