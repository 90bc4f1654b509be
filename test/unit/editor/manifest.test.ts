import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { listFiles, PackageManager } from "@vscode/vsce";
import manifest from "../../../package.json";

const root = path.resolve(__dirname, "../../..");
const { contributes } = manifest;
const declared = contributes.commands.map(({ command }) => command);
const contributions = JSON.stringify(contributes);
const clientCode = readdirSync(path.join(root, "client/src"), { recursive: true, encoding: "utf8" })
  .filter((file) => file.endsWith(".ts"))
  .map((file) => readFileSync(path.join(root, "client/src", file), "utf8"))
  .join("\n");

const matches = (text: string, pattern: RegExp) => [...text.matchAll(pattern)].map((match) => match[1]);
const unknownToClient = (names: string[]) => names.filter((name) => !clientCode.includes(`"${name}"`));

suite("manifest", () => {
  test("the client knows each declared command", () => {
    assert.deepEqual(unknownToClient(declared), []);
  });

  test("menus and links run only declared commands", () => {
    const used = matches(contributions, /(?:"command":"|\(command:)(kubevela\.[\w.]+)/g);
    assert.deepEqual(new Set(used), new Set(declared));
  });

  test("the client knows each key in a when clause", () => {
    const clauses = matches(contributions, /"(?:when|enablement)":"([^"]*)"/g).join(" ");
    const keys = matches(clauses, /(?<![=~] |[\w.])(kubevela\.[\w.]+)/g);
    assert.ok(keys.includes("kubevela.isVelaFile"));
    assert.deepEqual(unknownToClient(keys), []);
  });

  test("each grammar has the scope that is declared for it", () => {
    for (const grammar of contributes.grammars) {
      assert.equal(
        JSON.parse(readFileSync(path.join(root, grammar.path), "utf8")).scopeName,
        grammar.scopeName,
      );
    }
  });

  test("the VSIX holds the engine and every file that the manifest names, and no sources", async () => {
    const packed = await listFiles({ cwd: root, packageManager: PackageManager.None });
    const named = matches(JSON.stringify(manifest), /"(?:\.\/)?([\w./-]+\.(?:js|json|md|svg|png))"/g);
    const needed = [
      ...named,
      "dist/cue.wasm",
      "dist/cue.memory",
      "dist/engine-worker.js",
      "LICENSE",
      "dist/THIRD-PARTY-LICENSES.txt",
    ];
    assert.deepEqual(
      needed.filter((file) => !packed.includes(file)),
      [],
    );
    assert.deepEqual(
      packed.filter((file) => /\.(ts|go)$/.test(file)),
      [],
    );
  });

  test("the lock names no download address", () => {
    assert.doesNotMatch(readFileSync(path.join(root, "package-lock.json"), "utf8"), /"resolved":/);
  });
});
