import assert from "node:assert/strict";
import fc from "fast-check";
import type { Json } from "../../../server/src/base/json";
import { writeYaml } from "../../../server/src/yaml/write";
import { rootOf } from "./support";

suite("writing YAML", () => {
  test("has kubectl's style", () => {
    const shared = { c: 9007199254740993n };
    const long = "word ".repeat(40).trim();
    assert.equal(
      writeYaml({ b: [shared, shared], a: "x {\n\tz\n}\n", B: long, d: {} }, { sortKeys: true }),
      `B: ${long}\na: |\n  x {\n  \tz\n  }\nb:\n- c: 9007199254740993\n- c: 9007199254740993\nd: {}\n`,
    );
  });

  test("keeps the order of keys unless asked", () => assert.equal(writeYaml({ b: 1, a: 2 }), "b: 1\na: 2\n"));

  for (const text of ["y", "Off", "0644", "1e3", "0o17", "1_0", "<<", ".inf", "", "12:30", "2024-01-31"]) {
    test(`quotes "${text}"`, () => assert.equal(writeYaml({ [text]: text }), `"${text}": "${text}"\n`));
  }

  test("keeps a line of one space in a long text that ends in spaces", () => {
    const value = { a: `${"word ".repeat(10)}\n \nb\n ` };
    assert.deepEqual(rootOf(writeYaml(value)).value, value);
  });

  test("writes what reads back the same", () => {
    const tricky = [..."ay01 \n\n\t\r#:-'\"\\|>[{}&*!%?~.\0\x85\u2028\ufeff😀", "{{ x }}", "---", "<<", "e3"];
    const string = fc.oneof(fc.string({ unit: fc.constantFrom(...tricky) }), fc.string({ unit: "binary" }));
    const { json } = fc.letrec<{ json: Json }>((tie) => ({
      json: fc.oneof(
        { maxDepth: 3 },
        string,
        fc.constantFrom(null, true, false),
        fc.double({ min: -1e15, max: 1e15, noNaN: true }).map((number) => number + 0),
        fc.bigInt(2n ** 53n, 2n ** 63n - 1n),
        fc.array(tie("json"), { maxLength: 3 }),
        fc.array(fc.tuple(string, tie("json")), { maxLength: 3 }).map(Object.fromEntries),
      ),
    }));
    const property = fc.property(json, (value) => assert.deepEqual(rootOf(writeYaml(value)).value, value));
    fc.assert(property, { seed: 1, numRuns: 3000 });
  });
});
