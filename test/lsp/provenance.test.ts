import assert from "node:assert/strict";
import { originsRequest, previewRequest, productsRequest } from "../../server/src/protocol";
import { type Server, startServer } from "../support/lsp";

const definition = `web: type: "component"
template: {
	output: {apiVersion: "v1", kind: "Web", image: parameter.image}
	parameter: image: string
}
`;
const uri = "file:///project/app.yaml";
const application = `apiVersion: core.oam.dev/v1beta1
kind: Application
metadata: {name: shop}
spec:
  components:
    - name: front
      type: web
      properties: {note: "é😀", image: nginx}
`.replaceAll("\n", "\r\n");

function range(line: number, start: number, end: number) {
  return { start: { line, character: start }, end: { line, character: end } };
}

suite("Provenance over LSP", () => {
  const preview = { textDocument: { uri } };
  const property = range(7, 39, 44);
  let server: Server;
  let text: string;
  let field: ReturnType<typeof range>;
  suiteSetup(async () => {
    server = await startServer();
    await server.open("file:///project/web.cue", definition);
    await server.open(uri, application);
    ({ text } = await server.connection.sendRequest(previewRequest, preview));
    field = range(text.split("\n").indexOf("image: nginx"), 0, 12);
  });
  suiteTeardown(() => server.stop());

  const origins = (shown: string, position = field.start) =>
    server.connection.sendRequest(originsRequest, { preview, text: shown, position });
  const products = (shown: string) =>
    server.connection.sendRequest(productsRequest, {
      preview,
      text: shown,
      cursor: { textDocument: { uri }, position: property.start },
    });

  test("leads from a field to its property, and back", async () => {
    const answer = await origins(text);
    assert.deepEqual(answer!.locations, [{ uri, range: property }]);
    assert.deepEqual(answer!.hover.range, field);
    assert.ok(JSON.stringify(answer!.hover).includes("[web.cue:3](file:///project/web.cue#L3)"));
    assert.deepEqual(await products(text), [field]);
  });

  test("says nothing of a comment", async () => {
    assert.equal(await origins(text, { line: 0, character: 3 }), null);
  });

  test("does not trace an older text", async () => {
    const older = text.replace("nginx", "httpd");
    assert.deepEqual((await origins(older))!.locations, []);
    assert.equal(await products(older), null);
  });
});
