import assert from "node:assert/strict";
import { chmodSync, linkSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import path from "node:path";
import { folderWith, velaLs } from "../support/cli";

const [untidy, tidy] = ["a:    'é'\n", "a: 'é'\n"];

suite("vela-ls fmt", () => {
  test("--check reports and writes nothing; without it the file is rewritten", () => {
    const folder = folderWith({ "a.cue": untidy, "b.cue": tidy, "other.yaml": "a:   1\n" });
    const checked = velaLs(["fmt", ".", "--check", "--json"], folder);
    assert.equal(checked.status, 1);
    assert.deepEqual(
      checked.lines.map(({ file, result, diagnostics }) => [file, result, diagnostics[0]?.code]),
      [
        ["a.cue", { changed: true }, "unformatted"],
        ["b.cue", { changed: false }, undefined],
      ],
    );
    assert.equal(readFileSync(path.join(folder, "a.cue"), "utf8"), untidy);

    assert.equal(velaLs(["fmt", "."], folder).status, 0);
    assert.equal(readFileSync(path.join(folder, "a.cue"), "utf8"), tidy);
    assert.equal(velaLs(["fmt", ".", "--check"], folder).status, 0);
  });

  test("--check follows the severity that a configuration or a comment gives", () => {
    const folder = folderWith({
      ".vela-ls.yaml": "rules: {unformatted: warning}",
      "a.cue": untidy,
      "b.cue": `// vela-ls-file: unformatted\n${untidy}`,
      "c.cue": `b:   1 // vela-ls: unformatted\n\n${untidy}`,
    });
    const { status, lines } = velaLs(["fmt", ".", "--check", "--json"], folder);
    assert.deepEqual(
      [status, lines.map(({ diagnostics }) => diagnostics.map(({ severity }) => severity))],
      [0, [["warning"], [], ["warning"]]],
    );
  });

  test("a file keeps its mode, links and encoding", () => {
    const encodings = {
      "marked.cue": (text: string) => Buffer.from(`\ufeff${text}`),
      "little.cue": (text: string) => Buffer.from(`\ufeff${text}`, "utf16le"),
      "big.cue": (text: string) => Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
    };
    const encoded = Object.fromEntries(
      Object.entries(encodings).map(([name, encode]) => [name, encode(untidy)]),
    );
    const folder = folderWith({ ...encoded, "target.txt": untidy, "one.cue": untidy });
    const at = (name: string) => path.join(folder, name);
    chmodSync(at("target.txt"), 0o764);
    symlinkSync("target.txt", at("link.cue"));
    linkSync(at("one.cue"), at("two.cue"));
    const names = readdirSync(folder);

    assert.equal(velaLs(["fmt", folder]).status, 0);
    for (const [name, encode] of Object.entries(encodings))
      assert.deepEqual(readFileSync(at(name)), encode(tidy));
    for (const name of ["target.txt", "two.cue"]) assert.equal(readFileSync(at(name), "utf8"), tidy);
    assert.ok(lstatSync(at("link.cue")).isSymbolicLink());
    assert.equal(statSync(at("target.txt")).mode & 0o777, 0o764);
    assert.equal(statSync(at("one.cue")).nlink, 2);
    assert.deepEqual(readdirSync(folder), names);
  });

  test("a broken file is reported and left alone", () => {
    const folder = folderWith({ "a.cue": "a:   {\n" });
    const { status, stderr } = velaLs(["fmt", folder]);
    assert.equal(status, 1);
    assert.match(stderr, /syntax-error/);
    assert.equal(readFileSync(path.join(folder, "a.cue"), "utf8"), "a:   {\n");
  });
});
