import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { mock } from "node:test";
import { fileURLToPath } from "node:url";
import { listDefinitions } from "../../../server/src/features/catalog";
import { DefinitionCache } from "../../../server/src/host/definition-cache";
import { Library } from "../../../server/src/workspace/library";
import { application, externalPackage } from "../../support/sources";
import { crd } from "../kubernetes/support";
import { item, web, workspaceWith } from "./support";

const cluster = { context: "dev", server: "dev", namespace: "default" };

suite("what the workspace keeps between events", () => {
  teardown(() => mock.restoreAll());

  test("editing and saving an Application keeps the kinds, the packages and the listing", async () => {
    const { workspace, root, at, resolve } = await workspaceWith({ "work/web.yaml": web("a") });
    const parts = () => [workspace.kinds, workspace.externalPackages, workspace.namesakes("component")];
    const before = parts();
    resolve("web");
    const revision = workspace.revisionOf(at("work/web.yaml"));
    resolve("webs");
    assert.equal(workspace.revisionOf(at("work/web.yaml")), revision);
    fs.writeFileSync(path.join(root, "work/app.yaml"), resolve("other").text);
    await workspace.refresh([at("work/app.yaml")]);
    parts().forEach((each, index) => assert.equal(each, before[index]));
  });

  test("a change that is none of ours changes nothing", async () => {
    const { workspace, at } = await workspaceWith({ "work/.git/index.lock": "", "work/a.txt": "" });
    const revision = workspace.revisionOf(at("work/web.yaml"));
    assert.equal(await workspace.refresh([at("work/.git/index.lock"), at("work/a.txt")]), false);
    assert.equal(workspace.revisionOf(at("work/web.yaml")), revision);
  });

  test("what a file gives comes and goes with its text", async () => {
    const { workspace, at } = await workspaceWith({});
    const uri = at("work/a.yaml");
    const counts = () => [workspace.list("component", uri).length, workspace.externalPackages.length];
    assert.deepEqual(counts(), [0, 0]);
    for (const [text, expected] of [
      [web("a"), [1, 0]],
      [externalPackage("ext/a", ""), [0, 1]],
      ["", [0, 0]],
      [web("a"), [1, 0]],
    ] as const) {
      workspace.open(uri, text, "yaml");
      assert.deepEqual(counts(), expected);
    }
    workspace.close(uri);
    assert.deepEqual(counts(), [0, 0]);
    for (const text of [crd, ""]) {
      const { kinds } = workspace;
      workspace.open(uri, text, "yaml");
      assert.notEqual(workspace.kinds, kinds);
    }
  });

  test("a listing follows the Application's namespace, and a chart that appears", async () => {
    const { workspace, cache, at } = await workspaceWith({});
    await cache.storeCluster(cluster, [item("team", "team")]);
    workspace.setLastCluster(cluster);
    const sources = (namespace: string) => {
      workspace.open(at("work/app.yaml"), application(" {}", `  namespace: ${namespace}`), "yaml");
      return workspace.list("component", at("work/app.yaml")).map((each) => workspace.sourceOf(each).kind);
    };
    assert.deepEqual([sources("team"), sources("other")], [["cluster"], []]);
    await cache.storeChart("1.11.0", [item("chart")]);
    assert.deepEqual(sources("other"), ["chart"]);
  });

  test("a cluster's revisions are listed without being parsed", async () => {
    const { workspace, cache } = await workspaceWith({});
    await cache.storeCluster(cluster, [item("new"), { ...item("old"), revision: "1" }]);
    workspace.setLastCluster(cluster);
    const parse = mock.method(Library.prototype, "file");
    const [{ hit, others }] = listDefinitions(workspace);
    assert.deepEqual(
      others.map(({ revision, isSnapshot }) => [revision, isSnapshot]),
      [["1", true]],
    );
    assert.deepEqual([...new Set(parse.mock.calls.map((call) => call.arguments[0]))], [hit?.location.uri]);
  });
});

suite("the cache of definitions", () => {
  teardown(() => mock.restoreAll());

  test("a damaged copy is read once, until it is stored again", async () => {
    const { cache, root } = await workspaceWith({});
    await cache.storeChart("1.11.0", [item("a")]);
    fs.rmSync(fileURLToPath(cache.chart({})!.entries[0].uri));
    const later = new DefinitionCache(path.join(root, "cache"));
    assert.equal(later.chart({}), undefined);
    const read = mock.method(fs, "readFileSync");
    assert.equal(later.chart({}), undefined);
    assert.equal(read.mock.callCount(), 0);
    await cache.storeChart("1.11.0", [item("a")]);
    assert.equal(later.chart({})?.entries.length, 1);
  });

  for (const [step, which] of ["out", "in"].entries()) {
    test(`a swap that fails on the way ${which} leaves the old copy`, async () => {
      const { cache } = await workspaceWith({});
      await cache.storeChart("1.11.0", [item("old")]);
      const failure = Object.assign(new Error("busy"), { code: "EBUSY" });
      mock.method(fs.promises, "rename").mock.mockImplementationOnce(() => Promise.reject(failure), step);
      await assert.rejects(cache.storeChart("1.11.0", [item("new")]), failure);
      assert.equal(cache.chart({})?.entries[0].text, item("old").text);
    });
  }
});
