import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import path from "node:path";
import { applyEdits } from "../../../server/src/base/edit";
import { listDefinitions } from "../../../server/src/features/catalog";
import { application, definition } from "../../support/sources";
import { item, web, workspaceWith } from "./support";

const dev = { context: "dev", server: "https://dev.example", namespace: "team" };

suite("the order of the catalog", () => {
  test("is the workspace, the paths, the cluster, then the chart", async () => {
    const { workspace, cache, root, at, resolve } = await workspaceWith(
      { "work/web.yaml": web("work"), "more/defs/web.yaml": web("path") },
      ["more/defs"],
    );
    await cache.storeChart("1.11.0", [item("chart")]);
    await cache.storeCluster(dev, [item("cluster")]);
    workspace.setLastCluster(dev);
    const answer = () => `${resolve().mark} from ${resolve().source?.label}`;

    const [{ hit, others }] = listDefinitions(workspace);
    assert.deepEqual(
      [hit!, ...others].map(({ source }) => source.kind),
      ["workspace", "path", "cluster", "chart"],
    );
    assert.equal(answer(), "work from the workspace");
    rmSync(path.join(root, "work/web.yaml"));
    await workspace.refresh([at("work/web.yaml")]);
    assert.equal(answer(), "path from the path more/defs");
    rmSync(path.join(root, "more"), { recursive: true });
    await workspace.refresh([at("more")]);
    assert.equal(answer(), "cluster from the cluster dev, as last seen");
    workspace.setLastCluster({ ...dev, server: "https://other.example" });
    assert.equal(answer(), "chart from the chart vela-core 1.11.0");
  });

  test("in the workspace is the own addon, its dependencies, then the nearest file", async () => {
    const files = {
      "work/a/shop/metadata.yaml": "name: shop\ndependencies: [{name: base}]",
      "work/far/x/metadata.yaml": "name: base",
      "work/far/x/definitions/web.yaml": web("dependency"),
      "work/a/web.yaml": web("near"),
    };
    const from = "work/a/shop/template.yaml";
    const own = await workspaceWith({ ...files, "work/a/shop/definitions/web.yaml": web("own") });
    assert.equal(own.resolve("web", { from }).mark, "own");
    const { resolve } = await workspaceWith(files);
    assert.equal(resolve("web", { from }).mark, "dependency");
    assert.equal(resolve("web", { from: "work/a/app.yaml" }).mark, "near");
  });

  test("a tie is reported with both sides", async () => {
    const { resolve, at } = await workspaceWith({ "work/a/web.yaml": web("a"), "work/b/web.yaml": web("b") });
    const { mark, codes, problems } = resolve();
    assert.deepEqual([mark, codes], ["a", ["ambiguous-type"]]);
    assert.deepEqual(
      problems[0].related?.map(({ location }) => location.uri),
      [at("work/a/web.yaml"), at("work/b/web.yaml")],
    );
    assert.deepEqual(resolve("web", { from: "work/b/app.yaml" }).codes, []);
  });

  test("on a cluster is the Application's namespace, then vela-system", async () => {
    const { workspace, cache, resolve } = await workspaceWith({});
    const definitions = await cache.storeCluster(dev, [
      item("system"),
      item("shop", "shop"),
      item("team", "team"),
    ]);
    workspace.setCluster({ crds: [], packages: [], definitions });
    const before = `${application(" {}", "  namespace: team")}---\n`;
    assert.equal(resolve("web", { before, metadata: "  namespace: shop" }).mark, "shop");
    assert.equal(resolve("web", { metadata: "  namespace: other" }).mark, "system");
    assert.equal(resolve().source?.label, "the namespace team of the cluster dev");
  });

  test("an open copy from the cache shadows nothing", async () => {
    const { workspace, cache, resolve } = await workspaceWith({ "defs/web.yaml": web("path") }, ["defs"]);
    const [{ uri, text }] = (await cache.storeCluster(dev, [item("cluster")])).entries;
    workspace.open(uri, text, "yaml");
    assert.equal(resolve().mark, "path");
    assert.ok(workspace.isBorrowed(uri));
  });

  test("a misspelt type is mended inside its quotes", async () => {
    const { text, problems } = (await workspaceWith({ "work/web.yaml": web("a") })).resolve('"wbe@v2"');
    const [{ title, edits }] = problems[0].fixes!;
    assert.equal(title, "Change to web@v2");
    assert.equal(applyEdits(text, edits), text.replace("wbe", "web"));
  });
});

suite("a type with a revision", () => {
  const snapshot = `apiVersion: core.oam.dev/v1beta1\nkind: DefinitionRevision\nmetadata: {name: web-v3}
spec:\n  definitionType: Component\n  componentDefinition:\n${web("snapshot").replace(/^/gm, "    ")}`;
  const versions = {
    "work/defs/a.yaml": web("1.2.0", "version: 1.2.0"),
    "work/defs/b.yaml": web("1.10.0", "version: 1.10.0"),
    "work/defs/c.cue": definition("component", "web", 'output: mark: "1.2.5"', {
      attributes: 'version: "1.2.5"',
    }),
    "work/old/d/d.yaml": web("named").replace(
      "  name:",
      "  annotations: {definitionrevision.oam.dev/name: '0.9'}\n  name:",
    ),
    "work/revision.yaml": snapshot,
  };
  const metadata = '  annotations: {app.oam.dev/autoUpdate: "true"}';

  for (const [type, mark, options] of [
    ["web", "1.10.0"],
    ["web@v1.2.0", "1.2.0"],
    ["web@v1.2.5", "1.2.5"],
    ["web@v0.9", "named"],
    ["web@v3", "snapshot"],
    ["web@v1", "1.10.0", { metadata }],
    ["web@v1.2", "1.2.5", { metadata }],
    ["web@v3", "snapshot", { metadata }],
  ] as const) {
    test(`${type}${options ? " with autoUpdate" : ""} is ${mark}`, async () => {
      const found = (await workspaceWith(versions)).resolve(type, options);
      assert.deepEqual([found.mark, found.codes], [mark, []]);
    });
  }

  test("that is not at hand says which are", async () => {
    const { mark, codes, problems } = (await workspaceWith(versions)).resolve("web@v1.2");
    assert.deepEqual([mark, codes], ["1.10.0", ["pinned-revision"]]);
    assert.match(problems[0].message, /At hand: v3, v1.10.0, v1.2.5, v1.2.0, v0.9\. .*autoUpdate/);
  });

  test("needs its v", async () => {
    const { codes, problems } = (await workspaceWith(versions)).resolve("web@1.2.0");
    assert.deepEqual([codes, problems[0].fixes?.[0].title], [["unknown-type"], "Change to web@v1.2.0"]);
  });

  test("is the only way to a DefinitionRevision", async () => {
    assert.deepEqual((await workspaceWith({ "work/revision.yaml": snapshot })).resolve().codes, [
      "unknown-type",
    ]);
  });
});
