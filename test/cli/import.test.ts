import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { folderWith, program, velaLs } from "../support/cli";

const service = "apiVersion: v1\nkind: Service\nmetadata: {name: shop}\nspec: {ports: [{port: 80}]}\n";
const secret = '{"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "shop"}, "data": {"a": "Yg=="}}';

suite("vela-ls import", function () {
  this.timeout(60_000);

  test("makes one definition of several files, and gives it with its remarks as JSON", () => {
    const folder = folderWith({ "a.yaml": service, "b.json": secret });
    const { status, lines } = velaLs(["import", "a.yaml", "b.json", "--name", "front", "--json"], folder);
    const [{ file, name, result, diagnostics }] = lines;
    assert.deepEqual([status, lines.length, file, name], [0, 1, "a.yaml", "front"]);
    assert.match(result, /^front: \{[^]*"Service"[^]*outputs: secret:/);
    assert.deepEqual([diagnostics[0].file, diagnostics[0].code], ["b.json", "embedded-secret"]);
  });

  test("reads the standard input, and prints a file that check and fmt accept", () => {
    const { stdout } = spawnSync(process.execPath, [program, "import", "-"], { input: service });
    const folder = folderWith({ "shop.cue": stdout });
    const { lines } = velaLs(["check", "shop.cue", "--json"], folder);
    assert.deepEqual([lines[0].name, lines[0].diagnostics], ["shop", []]);
    assert.equal(velaLs(["fmt", "--check", "shop.cue"], folder).status, 0);
  });

  test("prints nothing for broken input or a wrong call", () => {
    const folder = folderWith({ "a.yaml": service, "broken.yaml": "kind: [" });
    for (const [expected, ...args] of [
      ["1", "a.yaml", "broken.yaml"],
      ["2", "a.yaml", "--name", "No Name"],
      ["2", "absent.yaml"],
    ]) {
      const { status, stdout } = velaLs(["import", ...args], folder);
      assert.deepEqual([String(status), stdout], [expected, ""]);
    }
  });
});
