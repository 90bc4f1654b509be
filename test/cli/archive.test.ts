import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { name, version } from "../../package.json";
import { folderWith, velaLs } from "../support/cli";

const root = path.resolve(__dirname, "../..");

suite("the npm archive", function () {
  this.timeout(180_000);
  let project: string;
  let installed: string;

  function npm(cwd: string, ...args: string[]) {
    const env = { ...process.env, npm_config_cache: path.join(project, "cache") };
    return execFileSync("npm", ["--offline", "--silent", ...args], { cwd, env, encoding: "utf8" });
  }

  suiteSetup(() => {
    project = folderWith({ "package.json": "{}" });
    installed = path.join(project, "node_modules", name);
    npm(root, "pack", "--ignore-scripts", "--pack-destination", project);
    npm(project, "install", "--no-audit", `./${name}-${version}.tgz`);
    cpSync(path.join(installed, "examples"), path.join(project, "examples"), { recursive: true });
  });

  for (const command of ["schema", "render", "status"]) {
    test(`runs ${command} outside the checkout`, () => {
      const args = [command, "examples/app.yaml", "--defs", "examples/definitions"];
      const program = path.join(project, "node_modules/.bin/vela-ls");
      const printed = execFileSync(program, args, { cwd: project, encoding: "utf8" });
      assert.match(printed, /replicas|pods ready/);
      assert.equal(printed, velaLs(args, root).stdout);
    });
  }

  test("brings no dependency and no source", () => {
    const packages = readdirSync(path.dirname(installed)).filter((each) => !each.startsWith("."));
    assert.deepEqual(packages, [name]);
    assert.deepEqual(readdirSync(installed).sort(), [
      "LICENSE",
      "README.md",
      "dist",
      "docs",
      "examples",
      "package.json",
    ]);
  });

  test("has the licences of packages, inlined packages, Go modules, Go and data", () => {
    const licences = readFileSync(path.join(installed, "dist/THIRD-PARTY-LICENSES.txt"), "utf8");
    for (const work of ["yaml", "minipass", "cuelang.org/go", "Go's runtime", "kubernetes-models"])
      assert.ok(licences.includes(`\n${work} `), work);
    assert.doesNotMatch(licences, /^(mocha|typescript) /m);
  });
});
