import assert from "node:assert/strict";
import { folderWith, velaLs } from "../support/cli";
import { edited, web } from "../support/impact";

suite("vela-ls explore", () => {
  const folder = folderWith({
    "sound.cue": web,
    "unguarded.cue": edited(web, "parameter.folder != _|_", `parameter.pull == "Never"`),
    "other.yaml": "a: 1\n",
  });

  test("sums up a sound definition", () => {
    const { status, stdout, stderr } = velaLs(["explore", "sound.cue"], folder);
    assert.deepEqual([status, stderr], [0, ""]);
    assert.match(stdout, /^web: no failures in \d+ inputs\. 1 of 1 branches reached\.\n$/);
  });

  test("fails with the properties that break one", () => {
    const { status, lines } = velaLs(["explore", "unguarded.cue", "--json"], folder);
    const [{ result, diagnostics }] = lines;
    assert.deepEqual([status, result], [1, { branches: 1, reached: 1 }]);
    assert.deepEqual(
      diagnostics.map(({ code, line, example }) => [code, line, Object.keys(example), example.pull]),
      [["unguarded-optional", 19, ["image", "pull"], "Never"]],
    );
  });

  test("refuses a bad seed, and a file without a definition", () => {
    const { status, stderr } = velaLs(["explore", "sound.cue", "--seed", "1.5"], folder);
    assert.deepEqual([status, stderr], [2, `vela-ls: --seed must be a whole number, not "1.5".\n`]);
    assert.match(velaLs(["explore", "other.yaml"], folder).stderr, /nothing-found/);
  });
});
