import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import path from "node:path";
import { setTimeout } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import type { CompletionItem, CompletionList, Hover } from "vscode-languageserver-protocol";
import type { Preview } from "../../server/src/protocol";
import { folderWith } from "../support/cli";
import { type Server, startServer } from "../support/lsp";
import { application, definition, pod } from "../support/sources";

const app = application(
  "\n  components:\n    - name: web\n      type: pod\n      properties:\n        image: shop",
);

suite("the language server", () => {
  let server: Server;
  let root: string;
  const uriOf = (name: string) => pathToFileURL(path.join(root, name)).href;
  const preview = (name: string, view?: string) =>
    server.connection.sendRequest<Preview>("kubevela/preview", { textDocument: { uri: uriOf(name) }, view });

  teardown(async () => assert.equal(await server.stop(), 0));

  suite("on a lone file", () => {
    setup(async () => {
      root = folderWith({});
      server = await startServer();
      await server.open(uriOf("pod.cue"), pod);
    });

    test("diagnostics come and go with the text", async () => {
      await server.open(uriOf("pod.cue"), pod.replace("parameter.image", "parameter.imgae"));
      const [{ range, code, source }] = await server.diagnostics(uriOf("pod.cue"));
      assert.deepEqual(
        [code, source, pod.split("\n")[range.start.line].slice(range.start.character, range.end.character)],
        ["unknown-parameter", "kubevela", "image"],
      );
      await server.open(uriOf("pod.cue"), pod);
      assert.deepEqual(await server.diagnostics(uriOf("pod.cue")), []);
    });

    test("a preview answers for the newest of many edits", async () => {
      for (let priority = 2; priority <= 30; priority++)
        void server.open(uriOf("pod.cue"), pod.replace("*1", `*${priority}`));
      assert.match((await preview("pod.cue")).text, /^ {2}priority: 30$/m);
      assert.match((await preview("pod.cue", "schema")).text, /^ {4}default: 30$/m);
      assert.match((await preview("pod.cue", "status")).text, /^ready:\n {2}healthy: true$/m);
    });

    test("a broken file keeps its last good preview, marked", async () => {
      const good = await preview("pod.cue");
      await server.open(uriOf("pod.cue"), pod.replace("parameter.image", "parameter."));
      const broken = await preview("pod.cue");
      assert.deepEqual([good.stale, broken.stale], [false, true]);
      assert.match(broken.text, /^# STALE: this is the last good result.\n# Now:\n# {3}pod.cue:12: /);
      assert.ok(broken.text.endsWith(good.text));
      await server.open(uriOf("pod.cue"), pod);
      assert.deepEqual(await preview("pod.cue"), good);
    });

    test("mending a runaway ends its evaluation", async () => {
      const loops = "for a in l for b in l for c in l if a+b+c < 0 {a}";
      const runaway = definition("component", "pod", `l: list.Range(0, 2000, 1)\noutput: items: [${loops}]`, {
        imports: 'import "list"',
      });
      await server.open(uriOf("pod.cue"), runaway);
      const asked = preview("pod.cue");
      await setTimeout(1000);
      await server.open(uriOf("pod.cue"), pod);
      assert.match((await asked).text, /^# The component pod/);
    });

    test("closing a definition takes it from the Applications", async () => {
      await server.open(uriOf("app.yaml"), app);
      assert.deepEqual(await server.diagnostics(uriOf("app.yaml")), []);
      await server.connection.sendNotification("textDocument/didClose", {
        textDocument: { uri: uriOf("pod.cue") },
      });
      await server.diagnostics(uriOf("app.yaml"), (found) => found[0]?.code === "unknown-type");
    });

    test("a preview that cannot be given says why", async () => {
      await server.open(uriOf("other.cue"), "a: 1");
      assert.equal(
        (await preview("other.cue")).text,
        "# This file has no KubeVela definition or Application.\n",
      );
      await assert.rejects(preview("pod.cue", "graph"), /view must be/);
    });
  });

  suite("on a workspace", () => {
    setup(async () => {
      root = folderWith({ "defs/pod.cue": pod });
      server = await startServer({ root });
      await server.open(uriOf("app.yaml"), app);
    });

    test("an Application follows the unsaved text of its definition", async () => {
      assert.deepEqual(await server.diagnostics(uriOf("app.yaml")), []);
      await server.open(uriOf("defs/pod.cue"), pod.replace("*1", "*5"));
      assert.match((await preview("app.yaml")).text, /priority: 5/);
      await server.open(uriOf("defs/pod.cue"), pod.replace("image: string", "image: int"));
      const [{ message, relatedInformation }] = await server.diagnostics(
        uriOf("app.yaml"),
        (found) => found.length > 0,
      );
      assert.equal(message, 'image must be an integer, not the string "shop".');
      assert.equal(relatedInformation![0].location.uri, uriOf("defs/pod.cue"));
    });

    test("and the disk, and the settings", async () => {
      await server.diagnostics(uriOf("app.yaml"));
      rmSync(path.join(root, "defs/pod.cue"));
      await server.connection.sendNotification("workspace/didChangeWatchedFiles", {
        changes: [{ uri: uriOf("defs/pod.cue"), type: 3 }],
      });
      const [{ code }] = await server.diagnostics(uriOf("app.yaml"), (found) => found.length > 0);
      assert.equal(code, "unknown-type");
      const settings = { kubevela: { definitions: { paths: [folderWith({ "pod.cue": pod })] } } };
      await server.connection.sendNotification("workspace/didChangeConfiguration", { settings });
      await server.diagnostics(uriOf("app.yaml"), (found) => found.length === 0);
    });

    test("properties have hover and completion", async () => {
      await server.open(uriOf("app.yaml"), `${app}        `);
      const textDocument = { uri: uriOf("app.yaml") };
      const hover = await server.connection.sendRequest<Hover>("textDocument/hover", {
        textDocument,
        position: { line: 10, character: 9 },
      });
      assert.match(JSON.stringify(hover.contents), /image: string/);
      const list = await server.connection.sendRequest<CompletionList | CompletionItem[]>(
        "textDocument/completion",
        { textDocument, position: { line: 11, character: 8 } },
      );
      assert.deepEqual(
        (Array.isArray(list) ? list : list.items).map(({ label }) => label),
        ["priority", "mode", "port"],
      );
    });
  });
});
