import assert from "node:assert/strict";
import { convertRequest } from "../../server/src/protocol";
import { type Server, startServer } from "../support/lsp";
import { pod } from "../support/sources";

const textDocument = { uri: "file:///project/pod.cue" };
const formatting = (server: Server, uri: string) =>
  server.connection.sendRequest<unknown[] | null>("textDocument/formatting", {
    textDocument: { uri },
    options: { tabSize: 2, insertSpaces: true },
  });

suite("writing definitions over LSP", () => {
  let server: Server;
  suiteSetup(async () => (server = await startServer()));
  suiteTeardown(() => server.stop());

  test("hints are for the newest text, within the range asked for", async () => {
    await server.open(textDocument.uri, pod);
    await server.open(textDocument.uri, pod.replace("*1", "*7"));
    const line = pod.split("\n").findIndex((each) => each.includes("parameter.priority"));
    const range = { start: { line, character: 0 }, end: { line, character: 99 } };
    const hints = await server.connection.sendRequest<{ label: string }[]>("textDocument/inlayHint", {
      textDocument,
      range,
    });
    assert.deepEqual(
      hints.map(({ label }) => label),
      ["→ 7"],
    );
  });

  test("only CUE files are formatted", async () => {
    await server.open("file:///project/a.cue", "a:1\n");
    await server.open("file:///project/a.yaml", "a:   1\n");
    assert.equal((await formatting(server, "file:///project/a.cue"))?.length, 1);
    assert.equal(await formatting(server, "file:///project/a.yaml"), null);
  });

  test("beside another CUE tool nothing is formatted", async () => {
    const beside = await startServer({ settings: { cue: { basics: "off" } } });
    await beside.open("file:///project/a.cue", "a:1\n");
    assert.equal(await formatting(beside, "file:///project/a.cue"), null);
    await beside.stop();
  });

  test("a conversion takes the definition at the cursor, and tells its losses", async () => {
    const resource = (name: string) =>
      `apiVersion: core.oam.dev/v1beta1\nkind: TraitDefinition\nmetadata: {name: ${name}, namespace: shop}\n`;
    const uri = "file:///project/two.yaml";
    await server.open(uri, `${resource("first")}---\n${resource("second")}`);
    const { converted, losses } = await server.connection.sendRequest(convertRequest, {
      textDocument: { uri },
      position: { line: 5, character: 0 },
    });
    assert.match(converted!.text, /^"second": \{/);
    assert.match(losses.join(), /no namespace/);
  });
});
