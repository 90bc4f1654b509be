import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { folderWith, velaLs } from "../support/cli";
import { projectOn } from "../support/core";

const root = path.join(__dirname, "../..");
const shelf = readFileSync(path.join(__dirname, "cases-version-1/definitions/shelf.cue"), "utf8");
const cases = `version: 1
definition: shelf
cases:
  - name: has three rows
    expect: {output: {spec: {rows: 3}}}
  - name: "is <tall> & \\"wide\\"\\e"
    properties: {rows: 4}
    expect: {output: {spec: {rows: 5}}}
`;

function project(more = {}) {
  return folderWith({
    ".git/HEAD": "",
    "defs/shelf.cue": shelf,
    "vela-tests/shelf.cases.yaml": cases,
    ...more,
  });
}

suite("vela-ls test", () => {
  test("every definition in the examples has cases, and they pass", async () => {
    const { status, lines } = velaLs(["test", "examples", "--json"], root);
    const { workspace } = await projectOn([path.join(root, "examples")]);
    const names = workspace.files().flatMap(({ definitions }) => definitions.map(({ name }) => name));
    assert.deepEqual(lines.map(({ name }) => name).sort(), names.sort());
    assert.deepEqual(
      lines.flatMap(({ diagnostics }) => diagnostics),
      [],
    );
    assert.equal(status, 0);
  });

  test("the frozen file of version 1 passes", () => {
    const { status, lines } = velaLs(["test", "cases-version-1", "--json"], __dirname);
    assert.deepEqual(
      lines.map(({ name, result, diagnostics }) => [name, result, diagnostics]),
      [
        ["shelf", { passed: 3, failed: 0 }, []],
        ["paint", { passed: 2, failed: 0 }, []],
        ["paint", { passed: 1, failed: 0 }, []],
        ["borrow", { passed: 2, failed: 0 }, []],
      ],
    );
    assert.equal(status, 0);
  });

  test("a failure has a diff, a line, and a place in each report", () => {
    const folder = project({ "vela-tests/list.cases.yaml": "- a\n" });
    const args = ["test", ".", "--coverage", "--junit", "out/junit.xml", "--lcov", "out/lcov.info"];
    const { status, stdout, stderr } = velaLs(args, folder);
    assert.equal(status, 1);
    assert.equal(
      stdout.replaceAll("\\", "/"),
      `ok   shelf: has three rows
FAIL shelf: is <tall> & "wide"
     - expected
     + actual

      output:
        spec:
     -    rows: 5
     +    rows: 4

Coverage: 3 of 6 branches (50%)
  shelf: 3 of 6 branches (50%)
    defs/shelf.cue:6:4: never true: if context.output.status.books != _|_
    defs/shelf.cue:22:4: never true: if parameter.label != _|_
    defs/shelf.cue:32:9: never true: if parameter.rows > 9

1 passed, 1 failed.
`,
    );
    assert.match(
      stderr,
      /shelf.cases.yaml:8:36: error\[case-failed\]: output.spec.rows should be 5, but is 4/,
    );

    const junit = readFileSync(path.join(folder, "out/junit.xml"), "utf8");
    assert.match(junit, /<testsuites name="vela-ls" tests="3" failures="1" errors="1"/);
    assert.match(junit, /<testcase name="is &lt;tall&gt; &amp; &quot;wide&quot;\uFFFD" [^>]*><failure /);
    const lcov = readFileSync(path.join(folder, "out/lcov.info"), "utf8");
    assert.match(
      lcov,
      /^SF:defs.shelf.cue\nBRDA:6,0,0,0\nBRDA:6,0,1,2\n[^]*BRF:6\nBRH:3\n[^]*end_of_record\n$/,
    );
  });

  for (const given of ["vela-tests/shelf.cases.yaml", "defs/shelf.cue"]) {
    test(`finds the other half of ${given}`, () => {
      const folder = project({ "vela-tests/other.cases.yaml": cases.replace("shelf", "other") });
      const { lines } = velaLs(["test", given, "--json"], folder);
      assert.deepEqual(
        lines.map(({ name, result }) => [name, result]),
        [["shelf", { passed: 1, failed: 1 }]],
      );
    });
  }

  test("each path counts by itself, and a case runs once", () => {
    const folder = project({
      "more/rack.cue": shelf.replaceAll("shelf", "rack"),
      "more/rack.cases.yaml": cases.replace("shelf", "rack"),
      "more/rack-too.cases.yaml": cases.replace("shelf", "rack"),
    });
    const ran = (...paths: string[]) =>
      velaLs(["test", ...paths, "--json"], folder).lines.map(({ name }) => name);
    assert.deepEqual(ran("defs/shelf.cue", "more/rack.cases.yaml"), ["rack", "shelf"]);
    assert.deepEqual(ran("more/rack.cue", "more/rack.cases.yaml"), ["rack"]);
    assert.deepEqual(ran("defs", "vela-tests"), ["shelf"]);
  });

  test("--defs beats the definition beside the cases, and --filter picks among them", () => {
    const folder = project({ ".next/shelf.cue": shelf.replace("*3", "*2") });
    const args = ["test", "vela-tests", "--filter", "THREE", "--json"];
    assert.equal(velaLs(args, folder).status, 0);
    const { status, lines } = velaLs([...args, "--defs", ".next"], folder);
    assert.deepEqual([status, lines[0].result], [1, { passed: 0, failed: 1 }]);
  });

  test("it does not succeed without running a case", () => {
    const filtered = velaLs(["test", ".", "--filter", "nothing"], project());
    assert.deepEqual([filtered.status, filtered.stderr], [1, 'No case has "nothing" in its name.\n']);
    const none = velaLs(["test", "."], folderWith({ ".git/HEAD": "", "shelf.cue": shelf }));
    assert.equal(none.status, 1);
    assert.match(none.stderr, /No cases were found/);
    const { status, lines } = velaLs(["test", ".", "--json"], folderWith({ "a.cases.yaml": cases }));
    assert.deepEqual([status, lines[0].result, lines[0].diagnostics[0].code], [1, null, "unknown-type"]);
  });

  test("a report never replaces a case file", () => {
    const folder = project();
    assert.equal(velaLs(["test", "--junit", "vela-tests/shelf.cases.yaml", "defs"], folder).status, 2);
    assert.equal(readFileSync(path.join(folder, "vela-tests/shelf.cases.yaml"), "utf8"), cases);
  });

  test("check reports a wrong property in a case, but no failed expectation", () => {
    const folder = project({
      "vela-tests/shelf.cases.yaml": `${cases}  - {name: b, properties: {rows: x}}\n`,
    });
    const { status, lines } = velaLs(["check", "vela-tests", "--json"], folder);
    const [{ code, line }, ...others] = lines[0].diagnostics;
    assert.deepEqual([status, code, line, others], [1, "invalid-property", 9, []]);
  });
});
