import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import type { Diagnostic, Location } from "vscode-languageserver-protocol";
import { definitionsRequest, previewRequest, proposeCaseRequest } from "../../server/src/protocol";
import { folderWith, program, velaLs } from "../support/cli";
import { type Server, startServer } from "../support/lsp";

const examples = path.resolve(__dirname, "../../examples");
const crlf = (text: string) => text.replaceAll("\n", "\r\n");
const example = (name: string) => crlf(readFileSync(path.join(examples, name), "utf8"));

const project: Record<string, string> = {
  ...Object.fromEntries(
    ["app.yaml", "definitions/web.cue", "definitions/settings.cue", "definitions/announce.cue"].map(
      (name) => [name, example(name)],
    ),
  ),
  ".vela-ls.yaml": crlf("exclude: [old]\ndefinitions:\n  paths: [nowhere]\n"),
  "old/web.cue": example("definitions/web.cue"),
};

/** The project lies on a drive and on a share. */
function windows() {
  const files = ["c/Users/My Shop", "server/share/My Shop"].flatMap((folder) =>
    Object.entries(project).map(([name, text]) => [`${folder}/${name}`, text]),
  );
  const disk = folderWith({ ...Object.fromEntries(files), "c/Users/locked.cue": crlf("a:    1\nb:  2\n") });
  const preload = JSON.stringify(path.resolve(__dirname, "../support/as-windows.cjs"));
  const env = { AS_WINDOWS: disk, NODE_OPTIONS: `--require ${preload}`, XDG_CACHE_HOME: "C:\\Cache" };
  const run = (...args: string[]) =>
    spawnSync(process.execPath, [program, ...args], { env: { ...process.env, ...env }, encoding: "utf8" });
  return { disk, env, run };
}

suite("with the paths of Windows, and CRLF", () => {
  for (const folder of ["My Shop", "C:\\Users\\My Shop", "c:/users/my shop", "\\\\Server\\share\\My Shop"]) {
    test(`renders in ${folder}`, () => {
      const { stdout, stderr } = windows().run(
        "render",
        `${folder}\\app.yaml`,
        "--defs",
        `${folder}\\definitions`,
      );
      assert.equal(stdout, velaLs(["render", "app.yaml", "--defs", "definitions"], examples).stdout, stderr);
    });
  }

  test("a folder that is named in two cases is read once", () => {
    const { stdout } = windows().run("schema", "My Shop\\definitions", "MY SHOP\\Definitions", "--json");
    assert.equal(stdout.trim().split("\n").length, 3);
  });

  test("a wildcard is expanded, as no shell does it there", () => {
    const { run } = windows();
    const namesIn = (pattern: string) =>
      run("schema", pattern, "--json").stdout.match(/(?<="name":")\w+(?=","result")/g);
    assert.deepEqual(namesIn("My Shop\\definitions\\*.CUE"), ["announce", "settings", "web"]);
    assert.deepEqual(namesIn("C:/Users/*/def*/w?b.cue"), ["web"]);
    assert.match(run("check", "My Shop\\*.txt").stderr, /There is no file or folder My Shop\\\*.txt/);
  });

  test("fmt rewrites a file that another program holds open", () => {
    const { disk, run } = windows();
    const { stderr } = run("fmt", "locked.cue");
    const folder = path.join(disk, "c/Users");
    assert.equal(readFileSync(path.join(folder, "locked.cue"), "utf8"), crlf("a: 1\nb: 2\n"), stderr);
    assert.deepEqual(
      readdirSync(folder).filter((name) => name.startsWith("locked")),
      ["locked.cue"],
    );
  });

  const drive = "file:///c%3A/Users/My%20Shop";
  const share = "file://server/share/My%20Shop";
  for (const { root, opened, known } of [
    { root: drive, opened: drive, known: drive },
    { root: "file:///C:/Users/My%20Shop", opened: "file:///C:/Users/My%20Shop", known: drive },
    { root: drive, opened: "file:///C%3a/users/my%20shop", known: drive },
    { root: "file://SERVER/share/My%20Shop", opened: "file://SERVER/share/My%20Shop", known: share },
  ]) {
    suite(`the server in ${root}, with files of ${opened}`, () => {
      let server: Server;
      const [app, web] = [`${opened}/app.yaml`, `${opened}/definitions/web.cue`];
      suiteSetup(async () => {
        server = await startServer({ rootUri: root, env: windows().env });
        await server.open(app, example("app.yaml"));
      });
      suiteTeardown(() => server.stop());

      test("finds a definition on disk", async () => {
        assert.deepEqual(await server.diagnostics(app), []);
        const found = await server.connection.sendRequest<Location[]>("textDocument/definition", {
          textDocument: { uri: app },
          position: { line: 7, character: 13 },
        });
        assert.deepEqual(
          found.map(({ uri }) => uri),
          [`${known}/definitions/web.cue`],
        );
      });

      test("an open definition takes the place of the saved one", async () => {
        await server.open(web, example("definitions/web.cue").replace("*80", "*8081"));
        const { text } = await server.connection.sendRequest(previewRequest, { textDocument: { uri: app } });
        assert.match(text, /containerPort: 8081/);
        const names = await server.connection.sendRequest(definitionsRequest, {});
        assert.deepEqual(names.find(({ name }) => name === "web")?.others, []);
      });

      test("a new case goes to the top of the workspace", async () => {
        await server.open(web, example("definitions/web.cue"));
        const { value } = await server.connection.sendRequest(proposeCaseRequest, {
          textDocument: { uri: web },
        });
        assert.equal(value?.file, `${known}/vela-tests/web.cases.yaml`);
      });

      test("an open configuration shows what its paths lack", async () => {
        await server.open(`${opened}/.vela-ls.yaml`, project[".vela-ls.yaml"]!);
        const found: Diagnostic[] = await server.diagnostics(`${opened}/.vela-ls.yaml`);
        assert.deepEqual(
          found.map(({ message }) => message),
          ["There is no file or folder nowhere."],
        );
      });
    });
  }
});
