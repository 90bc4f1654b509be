import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import Ajv from "ajv";
import { parse } from "yaml";
import { folderWith, velaLs } from "../support/cli";
import { application, definition, pod } from "../support/sources";

const appWith = (properties: string) =>
  application(`\n  components: [{name: web, type: pod, properties: ${properties}}]`);

suite("vela-ls for other tools", () => {
  test("schema --application needs no path, unlike schema", () => {
    const folder = folderWith({ "defs/pod.cue": pod });
    const { status, stdout } = velaLs(["schema", "--application", "--defs", "defs"], folder);
    const validate = new Ajv({ strictTypes: false }).compile(JSON.parse(stdout));
    const verdicts = ["{image: a}", "{image: 1}"].map((properties) => validate(parse(appWith(properties))));
    assert.deepEqual([status, ...verdicts], [0, true, false]);
    const [line] = velaLs(["schema", "--application", "defs", "--json"], folder).lines;
    assert.deepEqual(line.result, JSON.parse(stdout));
    assert.equal(velaLs(["schema", "--defs", "defs"], folder).status, 2);
  });

  test("SARIF has rules, relative places, related places and fixes", () => {
    const misspelt = pod.replace("parameter.image", "parameter.imagee");
    const files = { "a b/app.yaml": appWith("{image: 1}"), "a b/pod.cue": pod, "z/pod.cue": misspelt };
    const { status, stdout } = velaLs(["check", ".", "--format", "sarif"], folderWith(files));
    const { version, runs } = JSON.parse(stdout);
    assert.deepEqual([status, version], [1, "2.1.0"]);
    const [{ results, tool }] = runs;
    const resultOf = (code: string) => results.find(({ ruleId }: { ruleId: string }) => ruleId === code);

    const { ruleIndex, level, locations, relatedLocations } = resultOf("invalid-property");
    for (const { help } of tool.driver.rules) assert.doesNotMatch(help.markdown, /\]\([\w./-]*(\.md|\.ts|#)/);
    const { id, help } = tool.driver.rules[ruleIndex];
    assert.deepEqual([id, level, help.text.length > 20], ["invalid-property", "error", true]);
    assert.deepEqual(locations[0].physicalLocation, {
      artifactLocation: { uri: "a%20b/app.yaml", uriBaseId: "%SRCROOT%" },
      region: { startLine: 7, startColumn: 59, endLine: 7, endColumn: 60 },
    });
    assert.equal(relatedLocations[0].physicalLocation.artifactLocation.uri, "a%20b/pod.cue");

    const [{ deletedRegion, insertedContent }] =
      resultOf("unknown-parameter").fixes[0].artifactChanges[0].replacements;
    const line = misspelt.split("\n")[deletedRegion.startLine - 1];
    const fixed =
      line.slice(0, deletedRegion.startColumn - 1) +
      insertedContent.text +
      line.slice(deletedRegion.endColumn - 1);
    assert.equal(misspelt.replace(line, fixed), pod);
  });

  test("a GitHub annotation is one line, whatever the file and the message hold", () => {
    const app = application('\n  components: [{name: web, type: "50%\\n::warning::x"}]');
    const { status, stdout } = velaLs(["check", ".", "--format", "github"], folderWith({ "a,b.yaml": app }));
    assert.equal(status, 1);
    assert.match(
      stdout,
      /^::error file=a%2Cb\.yaml,line=7,endLine=7,col=34,endColumn=53,title=unknown-type::[^\n]*50%25%0A::warning::x[^\n]*\n$/,
    );
  });

  test("--format json is --json, and no other format goes with that", () => {
    const folder = folderWith({ "pod.cue": pod });
    const check = (...flags: string[]) => velaLs(["check", "pod.cue", ...flags], folder);
    assert.equal(JSON.parse(check("--format", "json").stdout).name, "pod");
    assert.deepEqual([check("--json", "--format", "sarif").status, check("--format", "xml").status], [2, 2]);
  });

  test("docs writes a page for each definition inside its folder, and an index", () => {
    const hostile = definition("trait", "../../[x](y)", "patch: {}");
    const folder = folderWith({ "a/pod.cue": pod, "b/pod.cue": pod, "c.cue": hostile });
    const run = () => velaLs(["docs", ".", "--out", "out/pages"], folder);
    assert.equal(run().stdout, "");
    assert.notEqual(run().status, 2);
    const pages = path.join(folder, "out/pages");
    assert.deepEqual(readdirSync(pages).sort(), [
      "README.md",
      "component-pod.2.md",
      "component-pod.md",
      "trait--x-y-.md",
    ]);
    assert.ok(readFileSync(path.join(pages, "README.md"), "utf8").includes("\\[x\\](y)](trait--x-y-.md)"));
  });

  test("docs prints by default, and replaces no file that it did not write", () => {
    const folder = folderWith({ "pod.cue": pod, "README.md": "Mine" });
    const { stdout } = velaLs(["docs", "pod.cue"], folder);
    assert.match(stdout, /^# pod\n/);
    assert.equal(velaLs(["docs", "pod.cue", "--json"], folder).lines[0].result, stdout);
    assert.equal(velaLs(["docs", "pod.cue", "--out", "."], folder).status, 2);
    assert.deepEqual(readdirSync(folder).sort(), ["README.md", "pod.cue"]);
    assert.equal(readFileSync(path.join(folder, "README.md"), "utf8"), "Mine");
  });
});
