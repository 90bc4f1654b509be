import assert from "node:assert/strict";
import { readFileSync, renameSync, writeFileSync } from "node:fs";
import path from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import type { Diagnostic } from "vscode-languageserver-protocol";
import { definitionsRequest, fetchChartRequest } from "../../server/src/protocol";
import { startRepository, yamlComponent } from "../support/charts";
import { folderWith } from "../support/cli";
import { type Server, startServer } from "../support/lsp";
import { application } from "../support/sources";

suite("the definitions at hand over LSP", () => {
  const app = application("\n  components: [{name: a, type: webservice}]");
  const has = (code: string) => (all: Diagnostic[]) => all.some((each) => each.code === code);
  const isClean = (all: Diagnostic[]) => all.length === 0;
  let server: Server;
  teardown(() => server.stop());

  async function start(files: Record<string, string>, settings = {}) {
    const folder = folderWith({ "work/app.yaml": app, ...files });
    const at = (name: string) => pathToFileURL(path.join(folder, name)).href;
    server = await startServer({
      root: path.join(folder, "work"),
      env: { XDG_CACHE_HOME: folder },
      settings,
    });
    await server.open(at("work/app.yaml"), app);
    await server.diagnostics(at("work/app.yaml"), has("missing-built-ins"));
    return at;
  }

  test("a download takes effect at once, and its files get no diagnostics", async () => {
    const at = await start({});
    const repository = await startRepository(["1.11.0"]);
    const result = await server.connection.sendRequest(fetchChartRequest, { repository: repository.url });
    repository.stop();
    assert.deepEqual(result, { version: "1.11.0", definitions: 1 });
    await server.diagnostics(at("work/app.yaml"), isClean);

    const [{ name, hit }] = await server.connection.sendRequest(definitionsRequest, {});
    assert.deepEqual([name, hit?.source.kind], ["webservice", "chart"]);
    const text = readFileSync(fileURLToPath(hit!.location.uri), "utf8");
    await server.open(hit!.location.uri, text);
    assert.deepEqual(await server.diagnostics(hit!.location.uri), []);
    await server.open(at("work/copy.yaml"), text);
    await server.diagnostics(at("work/copy.yaml"), has("unused-parameter"));
  });

  test("a nested .vela-ls.yaml comes and goes with its folder", async () => {
    const text = "definitions: {paths: [../../defs]}\nversion: 1.9";
    const at = await start({ "defs/web.yaml": yamlComponent("webservice", "a"), "team/.vela-ls.yaml": text });
    async function move(from: string, to: string, type: number) {
      renameSync(fileURLToPath(at(from)), fileURLToPath(at(to)));
      await server.connection.sendNotification("workspace/didChangeWatchedFiles", {
        changes: [{ uri: at("work/team"), type }],
      });
    }
    await move("team", "work/team", 1);
    await server.open(at("work/team/app.yaml"), app);
    await server.diagnostics(at("work/team/app.yaml"), isClean);
    await server.open(at("work/team/.vela-ls.yaml"), text);
    assert.match(JSON.stringify(await server.diagnostics(at("work/team/.vela-ls.yaml"))), /whole workspace/);
    await move("work/team", "team", 3);
    await server.diagnostics(at("work/team/app.yaml"), has("missing-built-ins"));
  });

  test("a lone file finds the .vela-ls.yaml above it, whose paths wait for trust", async () => {
    const folder = folderWith({
      ".vela-ls.yaml": "definitions: {paths: [defs]}",
      "defs/web.yaml": yamlComponent("webservice", "a"),
    });
    const uri = pathToFileURL(path.join(folder, "apps/app.yaml")).href;
    server = await startServer({ env: { XDG_CACHE_HOME: folder }, settings: { trusted: false } });
    await server.open(uri, app);
    await server.diagnostics(uri, has("missing-built-ins"));
    await server.connection.sendNotification("workspace/didChangeConfiguration", {
      settings: { kubevela: { trusted: true } },
    });
    await server.diagnostics(uri, isClean);
  });

  test("a new .vela-ls.yaml is followed, and its outside path waits for trust", async () => {
    const at = await start({ "defs/web.yaml": yamlComponent("webservice", "a") }, { trusted: false });
    const [uri, text] = [at("work/.vela-ls.yaml"), "definitions: {paths: [../defs]}"];
    writeFileSync(fileURLToPath(uri), text);
    await server.connection.sendNotification("workspace/didChangeWatchedFiles", {
      changes: [{ uri, type: 1 }],
    });
    await server.open(uri, text);
    assert.match(JSON.stringify(await server.diagnostics(uri, has("invalid-configuration"))), /trust/);
    await server.diagnostics(at("work/app.yaml"), has("missing-built-ins"));

    await server.connection.sendNotification("workspace/didChangeConfiguration", {
      settings: { kubevela: { trusted: true } },
    });
    await server.diagnostics(at("work/app.yaml"), isClean);
    await server.open(uri, `${text}\nrule: {}`);
    assert.match(JSON.stringify(await server.diagnostics(uri)), /Did you mean rules/);
  });
});
