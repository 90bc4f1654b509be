import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { folderWith, program, velaLs } from "../support/cli";
import { application, definition } from "../support/sources";

const web = (type: string) =>
  definition(
    "component",
    "web",
    `output: {apiVersion: "example.com/v1", kind: "A"}\nparameter: size: ${type}`,
  );
const app = application("\n  components: [{name: a, type: web, properties: {size: 1}}]");
const paths = "definitions: {paths: [defs]}";

const codes = (folder: string, ...args: string[]) =>
  velaLs(["check", "--json", ...args], folder).lines.flatMap(({ file, diagnostics }) =>
    diagnostics.filter(({ severity }) => severity === "error").map(({ code }) => `${file} ${code}`),
  );

suite("the .vela-ls.yaml that holds for a path", () => {
  test("is its own, beside a sibling's in any order", () => {
    const folder = folderWith({
      ...{ "a/.vela-ls.yaml": paths, "a/defs/web.cue": web("int"), "a/app.yaml": app },
      ...{ "b/.vela-ls.yaml": paths, "b/defs/web.cue": web("string"), "b/app.yaml": app },
    });
    const files = ["a/app.yaml", "b/app.yaml"];
    for (const order of [files, files.toReversed()])
      assert.deepEqual(codes(folder, ...order), ["b/app.yaml invalid-property"]);
  });

  test("gives its rules to no other path, and takes none from one", () => {
    const lenient = "rules: {invalid-property: off}";
    const folder = folderWith({
      "defs/web.cue": web("string"),
      "a/.vela-ls.yaml": lenient,
      "a/app.yaml": app,
      "a/strict/.vela-ls.yaml": "",
      "a/strict/app.yaml": app,
      "b/app.yaml": app,
    });
    const files = ["a/app.yaml", "a/strict/app.yaml", "b/app.yaml"];
    for (const order of [files, files.toReversed()])
      assert.deepEqual(codes(folder, "--defs", "defs", ...order).sort(), [
        "a/strict/app.yaml invalid-property",
        "b/app.yaml invalid-property",
      ]);
    for (const more of [[], ["a/strict/app.yaml"]])
      assert.deepEqual(codes(folder, ".", ...more), ["b/app.yaml invalid-property"]);
  });

  test("is the current folder's for a pipe, and for the socket that a program gives as input", () => {
    const cwd = folderWith({
      ".vela-ls.yaml": "definitions: {paths: [defs], pinned: {web: strict}}",
      "defs/web.cue": web("int"),
      "strict/web.cue": web("string"),
    });
    const command = [process.execPath, program, "check", "/dev/stdin"];
    for (const script of ['cat | "$@"', '"$@"']) {
      const { stderr } = spawnSync("bash", ["-c", script, "", ...command], { cwd, input: app });
      assert.match(String(stderr), /invalid-property\]: size must be a string/);
    }
  });

  test("can let an unreadable file pass", () => {
    const folder = folderWith({ "web.cue": web("int"), "data.json": Buffer.from([0xe9]) });
    assert.deepEqual(codes(folder, "."), ["data.json unreadable-file"]);
    assert.deepEqual(codes(folder, ".", "--rule", "unreadable-file=off"), []);
  });
});
