import assert from "node:assert/strict";
import { chmodSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { maxUnpackedBytes } from "../../../server/src/host/chart-archive";
import { downloadLimits, repositoryFor } from "../../../server/src/host/chart-repository";
import { cacheFolder, DefinitionCache } from "../../../server/src/host/definition-cache";
import { fetchChart } from "../../../server/src/host/fetch-chart";
import { parseVersion } from "../../../server/src/vela/version";
import {
  archiveOf,
  chartFolder,
  chartOf,
  type Repository,
  startRepository,
  yamlComponent,
} from "../../support/charts";
import { folderWith } from "../../support/cli";

suite("fetching the built-in definitions", () => {
  let repository: Repository;
  let folder: string;
  setup(async () => {
    repository = await startRepository([
      "1.9.2",
      "1.10.9",
      "1.10.10",
      "1.10.11-rc.1",
      "1.11.0-beta.2",
      "1.11.0-beta.10",
    ]);
    folder = folderWith({});
  });
  teardown(() => repository.stop());

  const fetch = (pinned?: string, version?: string, limits = {}, url = repository.url) =>
    fetchChart(new DefinitionCache(folder), { pinned, version: parseVersion(version) }, url, {
      ...downloadLimits,
      ...limits,
    });
  const cached = (version?: string) => new DefinitionCache(folder).chart({ version: parseVersion(version) });

  for (const [version, expected] of [
    [undefined, "1.11.0-beta.10"],
    ["1.10", "1.10.10"],
    ["1.10.9", "1.10.9"],
    ["1.10.1", "1.10.10"],
  ]) {
    test(`KubeVela ${version ?? "by default"} gets the chart ${expected}`, async () => {
      assert.equal((await fetch(undefined, version)).version, expected);
      assert.equal(cached(version)?.source.label, `the chart vela-core ${expected}`);
    });
  }

  test("the Helm expression becomes vela-system", async () => {
    await fetch("1.9.2");
    assert.deepEqual(
      cached()?.entries.map(({ text }) => text),
      [yamlComponent("webservice", "1.9.2")],
    );
  });

  test("a chart of another line serves only while no version is asked for", async () => {
    await fetch("1.9.2");
    assert.ok(cached());
    assert.equal(cached("1.10"), undefined);
  });

  test("a version that is not there is told with one that is", async () => {
    await assert.rejects(fetch("1.10.3"), /has no vela-core 1\.10\.3\. It has 1\.10\.10/);
    await assert.rejects(fetch(undefined, "1.1"), /has no vela-core 1\.1\./);
  });

  test("the index may put an archive elsewhere on its server", async () => {
    repository.pages.set("index.yaml", "entries: {vela-core: [{version: 2.0.0, urls: [files/core.tgz]}]}");
    repository.pages.set("files/core.tgz", chartOf("2.0.0"));
    assert.equal((await fetch("2.0.0")).definitions, 1);
  });

  const refused: [string, () => Buffer, RegExp][] = [
    ["a path that climbs out", () => chartOf("1", { path: "vela-core/../../x" }), /outside its folder/],
    ["a path with backslashes", () => chartOf("1", { path: "vela-core\\..\\..\\x" }), /outside its folder/],
    ["an absolute path", () => chartOf("1", { path: path.join(folder, "x") }), /outside its folder/],
    [
      "a symbolic link",
      () => chartOf("1", { path: "vela-core/x", type: "SymbolicLink", linkpath: ".." }),
      /link/,
    ],
    ["a hard link", () => chartOf("1", { path: "vela-core/x", type: "Link", linkpath: "../x" }), /link/],
    ["too much unpacked", () => gzipSync(Buffer.alloc(maxUnpackedBytes + 1)), /unpacks to more than 50 MB/],
    ["too much packed", () => Buffer.alloc(downloadLimits.archiveBytes + 1), /larger than 10 MB/],
    ["a second layer of gzip", () => gzipSync(chartOf("1")), /damaged/],
    ["its end cut off", () => chartOf("1").subarray(0, 200), /damaged/],
    ["no tar inside", () => gzipSync("<html>".repeat(200)), /damaged/],
    ["no definitions", () => archiveOf([{ path: "other/a.yaml" }]), /no definitions/],
  ];
  for (const [what, archive, message] of refused) {
    test(`an archive with ${what} is refused, and nothing is written`, async () => {
      repository.pages.set("vela-core-1.9.2.tgz", archive());
      await assert.rejects(fetch("1.9.2"), message);
      assert.deepEqual(readdirSync(folder), []);
    });
  }

  test("a definition's name cannot lead out of the cache", async () => {
    const text = yamlComponent("../../../../x", "a");
    repository.pages.set("vela-core-1.9.2.tgz", chartOf("1", { path: `${chartFolder}/x.yaml`, text }));
    assert.equal((await fetch("1.9.2")).definitions, 1);
    assert.deepEqual(readdirSync(folder), ["charts"]);
  });

  test("a server that stalls, fails or is no repository is told plainly", async () => {
    repository.pages.set("index.yaml", (_, response) => response.write("entries:"));
    await assert.rejects(fetch(undefined, undefined, { timeoutMs: 50 }), /took more than 0\.05 seconds/);
    repository.pages.set("index.yaml", (_, response) => response.writeHead(503).end());
    await assert.rejects(fetch(), /index\.yaml\. The server answered 503/);
    repository.pages.set("index.yaml", (request) => request.destroy());
    await assert.rejects(fetch(), /The connection failed/);
    repository.pages.set("index.yaml", "<html>: [");
    await assert.rejects(fetch(), /no Helm index/);
    await assert.rejects(fetch(undefined, undefined, {}, "charts"), /must start with https/);
  });

  test("a password is sent, and never shown", async () => {
    let sent: string | undefined;
    repository.pages.set("index.yaml", (request, response) => {
      sent = request.headers.authorization;
      response.writeHead(401).end();
    });
    const url = repository.url.replace("//", "//me:secret@");
    await assert.rejects(fetch(undefined, undefined, {}, url), ({ message }) => !message.includes("secret"));
    assert.equal(sent, `Basic ${btoa("me:secret")}`);
  });

  const damages: Record<string, (chart: string) => void> = {
    "a changed file": (chart) => overwrite(path.join(chart, "vela-system/component/webservice.yaml")),
    "a missing file": (chart) => rmSync(path.join(chart, "vela-system"), { recursive: true }),
    "a broken list of contents": (chart) => overwrite(path.join(chart, "contents.json")),
  };
  function overwrite(file: string) {
    chmodSync(file, 0o600);
    writeFileSync(file, "{");
  }
  for (const [what, damage] of Object.entries(damages)) {
    test(`a chart with ${what} is passed over until it is fetched again`, async () => {
      await fetch("1.10.9");
      damage((await fetch("1.10.10")).folder);
      mkdirSync(path.join(folder, "charts/.unfinished"));
      assert.match(cached()!.source.label, /1\.10\.9$/);
      await fetch("1.10.10");
      assert.match(cached()!.source.label, /1\.10\.10$/);
    });
  }

  test("the address is the given one, then the environment's, then that of the version", () => {
    const env = { VELA_LS_CHART_REPOSITORY: "b" };
    assert.deepEqual([repositoryFor("a", {}, env), repositoryFor("", {}, env)], ["a", "b"]);
    assert.notEqual(repositoryFor("", { pinned: "1.8.2" }, {}), repositoryFor("", { pinned: "1.9.0" }, {}));
  });

  test("only an absolute XDG_CACHE_HOME counts", () => {
    assert.ok(cacheFolder({ XDG_CACHE_HOME: folder }).startsWith(folder));
    assert.equal(cacheFolder({ XDG_CACHE_HOME: "here" }), cacheFolder({}));
  });
});
