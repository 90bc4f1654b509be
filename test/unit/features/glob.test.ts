import assert from "node:assert/strict";
import fc from "fast-check";
import picomatch from "picomatch";
import { compileGlob } from "../../../server/src/features/glob";

suite("patterns of paths", () => {
  const pathOf = (...steps: string[]) =>
    fc.array(fc.constantFrom(...steps), { minLength: 1, maxLength: 4 }).map((each) => each.join("/"));

  test("may have any letters", () => {
    for (const name of ["données", "日本", "🛒"])
      assert.deepEqual([name, "a"].map(compileGlob(name)!), [true, false]);
  });

  test("match what picomatch matches", () => {
    const patterns = pathOf(
      "a",
      "*",
      "**",
      "?",
      "*.cue",
      ".*",
      "*.*",
      "{a,b}",
      "[a-c]",
      "[^a]",
      "@(a|é)",
      "a b",
      "*.{cue,yaml}",
    );
    const paths = pathOf("a", "b", "é", ".a", "a.cue", "a b");
    fc.assert(
      fc.property(patterns, fc.array(paths, { minLength: 10 }), (pattern, all) => {
        const [ours, theirs] = [compileGlob(pattern)!, picomatch(pattern, { dot: true })];
        for (const each of all) assert.equal(ours(each), theirs(each), each);
      }),
      { seed: 1, numRuns: 1000 },
    );
  });

  test("many wildcards do not backtrack", () => {
    const matches = compileGlob(`${"*a".repeat(30)}*b`)!;
    assert.deepEqual([matches("a".repeat(200)), matches(`${"a".repeat(200)}b`)], [false, true]);
  });
});
