import assert from "node:assert/strict";
import { symlinkSync, writeFileSync } from "node:fs";
import path from "node:path";
import { MappedText } from "../../../server/src/base/mapped-text";
import { readConfiguration } from "../../../server/src/features/configuration";
import { parseVersion } from "../../../server/src/vela/version";
import { item, web, workspaceWith } from "./support";

suite(".vela-ls.yaml", () => {
  const name = "work/.vela-ls.yaml";

  test("is found upward, read as it is written, and overridden by settings", async () => {
    const { workspace, at } = await workspaceWith({
      ".vela-ls.yaml": "version: 1.10\nrules: {unused-parameter: off, unused-import: error}",
    });
    assert.equal(workspace.version, "1.10");
    workspace.setOptions({ version: parseVersion("1.9"), severities: { "unused-import": "hint" } });
    assert.equal(workspace.version, "1.9");
    assert.deepEqual(workspace.severitiesFor(at("work/a.cue")), {
      "unused-parameter": "off",
      "unused-import": "hint",
    });
  });

  test("its paths come after those of the settings", async () => {
    const files = {
      [name]: "definitions: {paths: [../a]}",
      "a/web.yaml": web("file"),
      "b/web.yaml": web("setting"),
    };
    assert.equal((await workspaceWith(files)).resolve().mark, "file");
    assert.equal((await workspaceWith(files, ["b"])).resolve().mark, "setting");
  });

  test("what it excludes gives no definitions, even when changed or open", async () => {
    const { workspace, at, resolve } = await workspaceWith({
      [name]: "exclude: [./old things/, '**/*.draft.yaml']",
      "work/old things/deep/web.yaml": web("old"),
      "work/a/web.draft.yaml": web("draft"),
    });
    await workspace.refresh([at("work/old things"), at("work/a")]);
    assert.deepEqual(workspace.filesWithin(at("work")), []);
    workspace.open(at("work/a/web.draft.yaml"), web("draft"), "yaml");
    assert.deepEqual(resolve().codes, ["unknown-type"]);
  });

  test("an excluded folder can still be a path of definitions", async () => {
    const { workspace, at, resolve } = await workspaceWith({
      [name]: "exclude: [vendor]\ndefinitions: {paths: [vendor]}",
      "work/vendor/web.yaml": web("vendor"),
    });
    assert.equal(resolve().source?.kind, "path");
    assert.deepEqual(workspace.filesWithin(at("work")), []);
  });

  test("a pin decides which source answers, and no other steps in", async () => {
    const files = {
      "work/a.yaml": web("a"),
      "work/b.yaml": web("b"),
      "out/web.yaml": web("out"),
      "work/none/x.txt": "",
    };
    const { cache, root, load, resolve } = await workspaceWith(files);
    await cache.storeChart("1.10.9", [item("old chart")]);
    await cache.storeChart("1.11.0", [item("chart")]);
    for (const [definitions, expected] of [
      ["pinned: {web: b.yaml}", "b"],
      ["pinned: {web: b.yaml, component/web: ../out}", "out"],
      ["pinned: {trait/web: b.yaml}", "a ambiguous-type"],
      ["pinned: {web: chart}", "chart"],
      ["pinned: {web: chart}, chart: 1.10.9", "old chart"],
      ["pinned: {web: none}", "unknown-type"],
      ["pinned: {web: cluster}", "missing-built-ins"],
    ]) {
      writeFileSync(path.join(root, name), `definitions: {${definitions}}`);
      await load();
      assert.equal([resolve().mark ?? [], resolve().codes].flat().join(" "), expected, definitions);
    }
  });

  test("without trust it leads nowhere outside the workspace, not by a link either", async () => {
    const { workspace, root, load, resolve } = await workspaceWith(
      {
        [name]: "definitions: {paths: [../out, link, in], pinned: {other: ../out}}",
        "out/web.yaml": web("out"),
        "work/in/x.txt": "",
      },
      [],
      false,
    );
    symlinkSync(path.join(root, "out"), path.join(root, "work/link"), "junction");
    await load();
    assert.equal(resolve().mark, undefined);
    assert.deepEqual(
      workspace.configurations[0].file.problems.map(({ message }) => message),
      ["../out", "link", "../out"].map(
        (each) => `${each} is outside the workspace, so it waits for workspace trust.`,
      ),
    );
  });

  test("without trust an outside path is refused by its spelling, wherever it leads", async () => {
    const { workspace, root, load } = await workspaceWith(
      { [name]: "definitions: {paths: [../back]}" },
      [],
      false,
    );
    symlinkSync(path.join(root, "work"), path.join(root, "back"), "junction");
    await load();
    assert.match(workspace.configurations[0].file.problems[0].message, /waits for workspace trust/);
  });

  test("a nested one gives paths, pins and exclusions to its own folder", async () => {
    const { resolve } = await workspaceWith({
      [name]: "definitions: {paths: [../top]}",
      "work/a/.vela-ls.yaml": "definitions: {paths: [../../a]}\nexclude: [old]",
      "work/b/.vela-ls.yaml": "definitions: {pinned: {web: ../../b}}",
      "work/c/.vela-ls.yaml": "",
      "work/a/old/web.yaml": web("old"),
      ...Object.fromEntries(["top", "a", "b"].map((each) => [`${each}/web.yaml`, web(each)])),
    });
    assert.deepEqual(
      ["a/", "b/", "c/", ""].map((folder) => resolve("web", { from: `work/${folder}app.yaml` }).mark),
      ["a", "b", "top", "top"],
    );
  });

  test("a folder's paths beat the namesake of a neighbour with its own file, but no other in the workspace", async () => {
    const files = {
      "work/teams/a/.vela-ls.yaml": "definitions: {paths: [../../platform]}",
      "work/teams/b/.vela-ls.yaml": "",
      "work/teams/b/web.yaml": web("b"),
      "work/platform/web.yaml": web("platform"),
    };
    const marks = async (more = {}) => {
      const { resolve } = await workspaceWith({ ...files, ...more });
      return ["a", "b"].map((team) => resolve("web", { from: `work/teams/${team}/app.yaml` }).mark);
    };
    assert.deepEqual(await marks(), ["platform", "b"]);
    assert.deepEqual(await marks({ "work/teams/web.yaml": web("teams") }), ["teams", "b"]);
    assert.deepEqual(await marks({ "work/platform/web.yaml": "" }), ["b", "b"]);

    const { resolve } = await workspaceWith({
      ...files,
      "work/teams/a/prod/.vela-ls.yaml": "",
      "work/teams/b/web.yaml": web("b", "version: 1.2.0"),
    });
    const from = "work/teams/a/prod/app.yaml";
    assert.deepEqual(
      [resolve("web", { from }).mark, resolve("web@v1.2.0", { from }).mark],
      ["platform", "b"],
    );
  });

  test("a nested one adds rules for its own folder, and an unsaved file gets those at the top", async () => {
    const { workspace, at } = await workspaceWith({
      [name]: "rules: {unused-import: error, unused-parameter: error}",
      "work/team/.vela-ls.yaml": "rules: {unused-parameter: off}",
    });
    const top = { "unused-import": "error", "unused-parameter": "error" };
    assert.deepEqual(
      [at("work/team/a.cue"), at("work/team-b/a.cue"), "untitled:Untitled-1"].map((uri) =>
        workspace.severitiesFor(uri),
      ),
      [{ ...top, "unused-parameter": "off" }, top, top],
    );
    assert.deepEqual(workspace.severitiesFor(at("elsewhere/a.cue")), {});
    assert.deepEqual(
      workspace.configurations.flatMap(({ file }) => file.problems),
      [],
    );
  });

  test("a nested one is told what it cannot set, and an excluded one is not read", async () => {
    const text = "version: 1.9\ndefinitions: {chart: 1.9.2}";
    const { workspace } = await workspaceWith({
      [name]: "version: 1.10\nexclude: [vendor]",
      "work/team/.vela-ls.yaml": text,
      "work/vendor/.vela-ls.yaml": "wrong",
    });
    assert.equal(workspace.version, "1.10");
    assert.equal(workspace.chartWish.pinned, undefined);
    const problems = workspace.configurations.flatMap(({ file }) => file.problems);
    assert.deepEqual(
      problems.map(({ location: { span } }) => text.slice(span.start, span.end)),
      ["1.9", "1.9.2"],
    );
    assert.match(problems[0].message, /work\/\.vela-ls\.yaml sets it to 1\.10/);
  });

  for (const [text, marked, message] of [
    ["verison: 1.10", "verison", /Did you mean version/],
    ["version: latest", "latest", /such as 1\.10/],
    ["paths: [a]", "paths", /Use one of version, definitions/],
    ["definitions: {paths: a}", "a", /paths must be a list/],
    ["definitions: {paths: [[a]]}", "[a]", /must be the path/],
    ["definitions: {chart: 1.10}", "1.10", /whole version/],
    ["definitions: {pinned: {triat/a: chart}}", "triat/a", /Did you mean trait/],
    ["definitions: {pinned: {a: }}", "a", /chart, cluster or a path/],
    ["exclude: ['!a']", "'!a'", /pattern/],
    ["exclude: ['a/!(b)']", "'a/!(b)'", /pattern/],
    ["exclude: ['./']", "'./'", /pattern/],
    ["rules: {unused-paramter: off}", "unused-paramter", /Did you mean unused-parameter/],
    ["rules: {unused-parameter: loud}", "loud", /must be one of/],
    ["[a]", "[a]", /must be a map/],
  ] as const) {
    test(`${text} is a mistake`, () => {
      const { problems } = readConfiguration(
        MappedText.ofFile("file:///.vela-ls.yaml", text),
        (each) => each,
      ).file;
      assert.deepEqual(
        problems.map(({ code, location: { span } }) => [code, text.slice(span.start, span.end)]),
        [["invalid-configuration", marked]],
      );
      assert.match(problems[0].message, message);
    });
  }
});
