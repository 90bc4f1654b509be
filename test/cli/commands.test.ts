import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import path from "node:path";
import { parseAllDocuments } from "yaml";
import { folderWith, program, velaLs } from "../support/cli";
import { user, web } from "../support/impact";
import { application, definition, pod } from "../support/sources";

const root = path.resolve(__dirname, "../..");
const appWith = (properties: string) =>
  application(`\n  components: [{name: web, type: pod, properties: ${properties}}]`);

suite("vela-ls", () => {
  test("the examples are sound", () => {
    const { status, stdout, stderr } = velaLs(["check", "examples"], root);
    assert.deepEqual(
      { status, stdout, stderr },
      { status: 0, stdout: "", stderr: "0 errors, 0 warnings.\n" },
    );
  });

  test("render prints YAML that is ready to pipe", () => {
    const { status, stdout } = velaLs(
      ["render", "examples/app.yaml", "--defs", "examples/definitions"],
      root,
    );
    assert.equal(status, 0);
    assert.deepEqual(
      parseAllDocuments(stdout).map((document) => document.get("kind")),
      ["Deployment", "Service", "ConfigMap"],
    );
  });

  test("a reader that leaves early does not change the exit code", () => {
    const good = Array.from({ length: 20 }, (_, index) => [
      `b${index}.cue`,
      definition("component", `b${index}`, "output: {}"),
    ]);
    const folder = folderWith({
      "a.cue": definition("component", "a", "output: a: 1 & 2"),
      ...Object.fromEntries(good),
    });
    const script = '"$0" "$1" check . --json 2>&1 | head -c 1; exit ${PIPESTATUS[0]}';
    assert.equal(spawnSync("bash", ["-c", script, process.execPath, program], { cwd: folder }).status, 1);
  });

  test("a definition in CUE is known in a pipe, which has no extension", () => {
    const folder = folderWith({ "pod.cue": pod });
    const script = '"$0" "$1" schema --json <(cat pod.cue)';
    const { stdout } = spawnSync("bash", ["-c", script, process.execPath, program], { cwd: folder });
    assert.deepEqual(JSON.parse(String(stdout)).result.required, ["image", "priority"]);
  });

  test("a dash leads to the standard input's name, which works", () => {
    const folder = folderWith({ "pod.cue": pod });
    const piped = (name: string) =>
      spawnSync("bash", ["-c", `cat pod.cue | "$0" "$1" check ${name}`, process.execPath, program], {
        cwd: folder,
      });
    assert.match(String(piped("-").stderr), /name \/dev\/stdin/);
    assert.equal(piped("/dev/stdin").status, 0);
  });

  test("render takes a Policy that is named beside an Application, but not one alone", () => {
    const folder = folderWith({
      "web.cue": web,
      "app.yaml": user("a"),
      "policy.yaml": "apiVersion: core.oam.dev/v1alpha1\nkind: Policy\nmetadata: {name: p}\ntype: topology",
    });
    const both = velaLs(["render", "app.yaml", "policy.yaml", "--defs", "web.cue"], folder);
    assert.deepEqual([both.status, both.stderr], [0, ""]);
    assert.match(velaLs(["render", "policy.yaml"], folder).stderr, /nothing-found/);
  });

  test("render says which properties it has left to Helm", () => {
    const folder = folderWith({ "web.cue": web, "app.yaml": user("a", "replicas: {{ .Values.n }} ") });
    const { stdout } = velaLs(["render", "app.yaml", "--defs", "web.cue"], folder);
    assert.match(stdout, /# Left out of web, because only Helm knows the value:[\s#]+replicas\./);
  });

  test("schema names each of several definitions, and keeps the names out of the JSON", () => {
    const [site, announce] = ["web", "announce"].map((name) => `examples/definitions/${name}.cue`);
    const [first, second] = [site, announce].map((file) => velaLs(["schema", file], root));
    const both = velaLs(["schema", site, announce], root);
    assert.equal(both.stdout, first.stdout + second.stdout);
    assert.deepEqual([first.stderr, both.stderr], ["", `web in ${site}:\nannounce in ${announce}:\n`]);
  });

  test("schema prints JSON, and takes an Application too", () => {
    assert.deepEqual(JSON.parse(velaLs(["schema", "examples/definitions/announce.cue"], root).stdout), {
      type: "object",
      required: ["note"],
      properties: { note: { type: "string", title: "note", description: "What is new in this release" } },
    });
    const { stdout } = velaLs(["schema", "examples/app.yaml", "--defs", "examples"], root);
    assert.deepEqual(Object.keys(JSON.parse(stdout)), [
      "component/web",
      "trait/settings",
      "workflow-step/announce",
    ]);
  });

  test("--json has a line for each item, with positions from 1, even when names repeat", () => {
    const folder = folderWith({
      "a/pod.cue": pod,
      "b/pod.cue": pod,
      "b/app.yaml": appWith("{image: 1}"),
      "b/other.yaml": "a: b",
    });
    const { status, lines } = velaLs(["check", "a", "b", "--json"], folder);
    const [file, message] = [path.join("b", "app.yaml"), "image must be a string, not the number 1."];
    const related = {
      file: path.join("b", "pod.cue"),
      line: 16,
      column: 12,
      endLine: 16,
      endColumn: 18,
      message: "In the definition of pod",
    };
    const diagnostic = {
      file,
      line: 7,
      column: 59,
      endLine: 7,
      endColumn: 60,
      severity: "error",
      code: "invalid-property",
      message,
      related: [related],
    };
    assert.equal(status, 1);
    assert.deepEqual(lines, [
      { file: path.join("a", "pod.cue"), name: "pod", result: null, diagnostics: [] },
      { file, name: "shop", result: null, diagnostics: [diagnostic] },
      { file: path.join("b", "pod.cue"), name: "pod", result: null, diagnostics: [] },
    ]);
  });

  test("a diagnostic quotes its line on stderr, and no half result is printed", () => {
    const folder = folderWith({
      "pod.cue": pod,
      "app.yaml": application(
        "\n  components:\n  - {name: a, type: pod, properties: {image: a}}\n  - {name: b, type: pud}",
      ),
    });
    const { status, stdout, stderr } = velaLs(["render", "app.yaml", "--defs", "."], folder);
    assert.deepEqual([status, stdout], [1, ""]);
    assert.equal(
      stderr,
      `app.yaml:9:21: error[unknown-type]: There is no component definition named pud. Did you mean pod?\n  9 |   - {name: b, type: pud}\n    | ${" ".repeat(20)}^^^\n\n`,
    );
  });

  test("absent built-in definitions fail render but not check", () => {
    const folder = folderWith({ "app.yaml": application("\n  components: [{name: a, type: webservice}]") });
    assert.deepEqual(
      [velaLs(["render", "app.yaml"], folder).status, velaLs(["check", "app.yaml"], folder).status],
      [1, 0],
    );
  });

  test("--properties feeds a definition, and its faults are shown in that file", () => {
    const folder = folderWith({
      "pod.cue": pod,
      "good.json": '{"image": "mine"}',
      "bad.yaml": "image: a\nport: -1",
    });
    assert.equal(
      velaLs(["render", "pod.cue", "--properties", "good.json", "--json"], folder).lines[0].result[0].spec
        .containers[0].image,
      "mine",
    );
    assert.match(
      velaLs(["render", "pod.cue", "--properties", "bad.yaml"], folder).stderr,
      /^bad.yaml:2:7: error\[invalid-property\]/,
    );
  });

  test("check takes a version and severities", () => {
    const folder = folderWith({
      "a.cue": definition("component", "a", 'output: {kind: "A", at: context.cluster}'),
    });
    const severities = (...flags: string[]) =>
      velaLs(["check", "a.cue", "--json", ...flags], folder).lines[0].diagnostics.map(
        ({ severity }) => severity,
      );
    assert.deepEqual(severities(), []);
    assert.deepEqual(severities("--kubevela-version", "1.5"), ["error"]);
    assert.deepEqual(severities("--kubevela-version", "1.5", "--rule", "unknown-context-field=hint"), [
      "hint",
    ]);
  });

  test("status --context", () => {
    const attributes = 'status: customStatus: message: "\\(context.output.n) of \\(parameter.n)"';
    const folder = folderWith({
      "a.cue": definition("component", "a", "output: {}", { attributes }),
      "c.json": '{"output": {"n": 1}}',
      "p.yaml": "'n': 2",
    });
    const { lines } = velaLs(
      ["status", "a.cue", "--context", "c.json", "--properties", "p.yaml", "--json"],
      folder,
    );
    assert.deepEqual(lines[0].result, { healthy: true, message: "1 of 2", details: {} });
  });

  test("convert goes both ways", () => {
    const yaml = velaLs(["convert", "examples/definitions/web.cue"], root).stdout;
    const cue = velaLs(["convert", "web.yaml"], folderWith({ "web.yaml": yaml })).stdout;
    assert.match(yaml, /^kind: ComponentDefinition$/m);
    assert.equal(velaLs(["convert", "web.cue"], folderWith({ "web.cue": cue })).stdout, yaml);
  });

  test("convert says that several definitions make no one CUE file", () => {
    const yaml = velaLs(["convert", "examples/definitions/web.cue"], root).stdout;
    const folder = folderWith({ "a.yaml": yaml, "b.yaml": yaml.replace("name: web", "name: other") });
    assert.match(velaLs(["convert", "."], folder).stderr, /so save these 2 apart/);
    assert.equal(velaLs(["convert", "a.yaml"], folder).stderr, "");
    assert.equal(velaLs(["convert", ".", "--json"], folder).stderr, "");
    assert.equal(velaLs(["convert", "examples/definitions"], root).stderr, "");
  });

  test("a remote Terraform module renders offline, and is cloned only on request", () => {
    const repository = folderWith({ "bucket/variables.tf": 'variable "acl" {\n  type = string\n}\n' });
    const git = (...args: string[]) =>
      execFileSync("git", ["-c", "user.name=test", "-c", "user.email=test@example.com", ...args], {
        cwd: repository,
        stdio: "pipe",
      });
    [["init"], ["add", "."], ["commit", "-m", "Add a module"]].forEach((args) => git(...args));
    const spec = { schematic: { terraform: { type: "remote", configuration: repository, path: "bucket" } } };
    const folder = folderWith({
      "a.json": JSON.stringify({
        apiVersion: "core.oam.dev/v1beta1",
        kind: "ComponentDefinition",
        metadata: { name: "a" },
        spec,
      }),
    });
    const run = (...args: string[]) => velaLs([...args, "a.json", "--json"], folder).lines[0];

    assert.equal(run("render").result[0].spec.remote, repository);
    assert.equal(run("schema").result.properties.acl, undefined);
    assert.deepEqual(run("schema", "--fetch-remote").result.properties.acl, { title: "acl", type: "string" });
  });

  test("an unreadable file gets its own line, and the others go on", () => {
    const { status, lines } = velaLs(
      ["schema", ".", "--json"],
      folderWith({ "a.cue": Buffer.from([0, 1, 2]), "pod.cue": pod }),
    );
    assert.equal(status, 1);
    assert.deepEqual(
      lines.map(({ file, name, diagnostics }) => [file, name, diagnostics[0]?.code]),
      [
        ["a.cue", null, "unreadable-file"],
        ["pod.cue", "pod", undefined],
      ],
    );
  });

  for (const args of [
    [],
    ["frobnicate"],
    ["render"],
    ["render", "absent.yaml"],
    ["check", ".", "--frobnicate"],
    ["check", ".", "--rule", "absent=off"],
    ["check", ".", "--kubevela-version", "new"],
    ["render", ".", "--properties", "list.yaml"],
  ]) {
    test(`a wrong call exits with 2: vela-ls ${args.join(" ")}`, () => {
      const { status, stdout, stderr } = velaLs(args, folderWith({ "list.yaml": "[1]" }));
      assert.deepEqual([status, stdout], [2, ""]);
      assert.doesNotMatch(stderr, /^$|\n\s+at /);
    });
  }
});
