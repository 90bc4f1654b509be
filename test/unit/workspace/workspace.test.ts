import assert from "node:assert/strict";
import { rmSync, symlinkSync, writeFileSync } from "node:fs";
import path from "node:path";
import { uriOf } from "../../../server/src/host/disk";
import { folderWith } from "../../support/cli";
import { projectOn } from "../../support/core";
import { definition, pod } from "../../support/sources";

suite("the workspace", () => {
  async function open(files: Record<string, string | Buffer>, folders: string[], paths: string[] = []) {
    const root = folderWith(files);
    const at = (name: string) => path.join(root, name);
    const { workspace } = await projectOn(folders.map(at), paths.map(at));
    const source = (from = "work/app.yaml") =>
      workspace.find("component", "pod", uriOf(at(from)))?.location.uri.slice(uriOf(root).length + 1);
    return { workspace, at, source };
  }

  test("the nearest file of the workspace wins", async () => {
    const { source } = await open(
      { "work/a/pod.cue": pod, "work/b/deep/pod.cue": pod, "defs/pod.cue": pod },
      ["work"],
      ["defs"],
    );
    assert.equal(source("work/b/app.yaml"), "work/b/deep/pod.cue");
    assert.equal(source("work/a/app.yaml"), "work/a/pod.cue");
  });

  test("then the first path of definitions", async () => {
    const { source } = await open(
      { "work/x.txt": "", "z/pod.cue": pod, "a/pod.cue": pod },
      ["work"],
      ["z", "a"],
    );
    assert.equal(source(), "z/pod.cue");
  });

  test("unsaved text hides the file until it is closed", async () => {
    const { workspace, at, source } = await open({ "work/pod.cue": pod }, ["work"]);
    workspace.open(uriOf(at("work/pod.cue")), definition("component", "renamed", "a: 1"), "cue");
    assert.equal(source(), undefined);
    workspace.close(uriOf(at("work/pod.cue")));
    assert.equal(source(), "work/pod.cue");
  });

  test("it follows files and folders on disk", async () => {
    const { workspace, at, source } = await open({ "work/old/pod.cue": pod, "work/x.txt": "" }, ["work"]);
    rmSync(at("work/old"), { recursive: true });
    assert.equal(await workspace.refresh([uriOf(at("work/old"))]), true);
    assert.equal(source(), undefined);
    writeFileSync(at("work/pod.cue"), pod);
    await workspace.refresh([uriOf(at("work/pod.cue"))]);
    assert.equal(source(), "work/pod.cue");
    assert.equal(await workspace.refresh([uriOf(at("work/x.txt"))]), false);
  });

  test("it skips hidden folders and dependencies, and survives a loop of links", async () => {
    const { workspace, at, source } = await open(
      { "work/.git/pod.cue": pod, "work/node_modules/pod.cue": pod },
      [],
    );
    symlinkSync(at("work"), at("work/loop"), "junction");
    await workspace.setRoots({ folders: [uriOf(at("work"))], definitionPaths: [] });
    await workspace.refresh([uriOf(at("work/.git/pod.cue"))]);
    assert.equal(source(), undefined);
  });

  test("it reads UTF-16, and names what it cannot read", async () => {
    const files = {
      "work/pod.cue": Buffer.from(`\uFEFF${pod}`, "utf16le"),
      "work/a.cue": Buffer.from([0xc3, 0x28]),
      "work/b.yaml": Buffer.alloc(9 * 2 ** 20, "#"),
    };
    const { workspace, at, source } = await open(files, ["work"]);
    assert.equal(source(), "work/pod.cue");
    assert.deepEqual(
      workspace.failuresWithin(uriOf(at("work"))).map(({ message }) => message),
      ["The file is not UTF-8 text.", "The file is larger than 8 MB."],
    );
  });
});
