import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { type Repository, startRepository, yamlComponent } from "../support/charts";
import { folderWith, program, velaLs } from "../support/cli";
import { application } from "../support/sources";

const app = application("\n  components: [{name: a, type: webservice}]");

suite("vela-ls fetch", () => {
  let repository: Repository;
  suiteSetup(async () => (repository = await startRepository(["1.10.9", "1.11.0"])));
  suiteTeardown(() => repository.stop());

  /** The repository runs in this process, which therefore must not block. */
  function run(cwd: string, ...args: string[]) {
    const env = { ...process.env, XDG_CACHE_HOME: `${cwd}/.cache`, VELA_LS_CHART_REPOSITORY: repository.url };
    return new Promise<{ status: unknown; output: string }>((resolve) =>
      execFile(process.execPath, [program, ...args], { cwd, env }, (error, stdout, stderr) =>
        resolve({ status: error?.code ?? 0, output: stdout + stderr }),
      ),
    );
  }

  test("gets the configured version, which other commands then use", async () => {
    const folder = folderWith({ "app.yaml": app, ".vela-ls.yaml": "version: 1.10" });
    assert.match((await run(folder, "render", "app.yaml")).output, /missing-built-ins.*vela-ls fetch/);
    assert.match((await run(folder, "fetch")).output, /^Fetched 1 definition of vela-core 1\.10\.9/);
    assert.equal((await run(folder, "fetch", "v1.11.0")).status, 0);
    assert.match((await run(folder, "render", "app.yaml")).output, /mark: 1\.10\.9/);
  });

  test("a failure exits with 1, and a wrong call with 2", async () => {
    const folder = folderWith({});
    const failed = await run(folder, "fetch", "--repository", `${repository.url}/none`);
    assert.equal(failed.status, 1);
    assert.match(failed.output, /none\/index\.yaml\. The server answered 404\.\n$/);
    assert.equal((await run(folder, "fetch", "../1.10")).status, 2);
  });
});

suite("the command line with .vela-ls.yaml", () => {
  const files = {
    "apps/app.yaml": app,
    "apps/broken.cue": "a: (",
    "defs/web.yaml": yamlComponent("webservice", "a"),
  };

  test("takes its paths and exclusions, but checks a file that is named", () => {
    const folder = folderWith({
      ...files,
      ".vela-ls.yaml": "definitions: {paths: [defs]}\nexclude: ['**/broken.cue']",
    });
    const { lines } = velaLs(["check", "--json", "."], `${folder}/apps`);
    assert.deepEqual(
      lines.map(({ name, diagnostics }) => [name, diagnostics]),
      [["shop", []]],
    );
    assert.equal(velaLs(["check", "apps/broken.cue"], folder).status, 1);
  });

  test("fmt leaves what it excludes, and stops if it has a mistake", () => {
    for (const [key, status] of [
      ["exclude", 0],
      ["exlude", 1],
    ] as const) {
      const folder = folderWith({ "vendor/a.cue": "a:    1", ".vela-ls.yaml": `${key}: [vendor]` });
      assert.equal(velaLs(["fmt", "."], folder).status, status);
      assert.equal(readFileSync(`${folder}/vendor/a.cue`, "utf8"), "a:    1");
    }
  });

  test("docs and schema --application mention a mistake in it, and go on", () => {
    const folder = folderWith({ ...files, ".vela-ls.yaml": "verison: 1.10" });
    for (const command of [["docs"], ["schema", "--application"]]) {
      const { status, stderr } = velaLs([...command, "defs"], folder);
      assert.match(stderr, /\.vela-ls\.yaml:1:1: warning\[invalid-configuration\]/);
      assert.equal(status, 0);
    }
  });

  test("a nested one counts from above as it does by itself", () => {
    const folder = folderWith({
      ...files,
      "apps/.vela-ls.yaml": "definitions: {pinned: {webservice: ../defs}}\nexclude: [broken.cue]",
    });
    for (const path of ["apps", "."]) assert.equal(velaLs(["check", path], folder).status, 0);
  });

  test("check fails on a mistake in it, and render goes on", () => {
    const folder = folderWith({ ...files, ".vela-ls.yaml": "definitions:\n  paths: [defs, gone]" });
    const { status, stderr } = velaLs(["check", "apps/app.yaml"], folder);
    assert.equal(status, 1);
    assert.match(
      stderr,
      /\.vela-ls\.yaml:2:17: error\[invalid-configuration\]: There is no file or folder gone/,
    );
    assert.equal(velaLs(["render", "apps/app.yaml"], folder).status, 0);
  });
});
