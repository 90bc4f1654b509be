import assert from "node:assert/strict";
import { previewChoicesRequest, type PreviewPart, previewRequest } from "../../server/src/protocol";
import { type Server, startServer } from "../support/lsp";
import { component, entry, placed, topology, witnesses } from "../support/placed";

const uri = "file:///project/app.yaml";
const stamps = "traits: [{type: stamp, properties: {key: first}}, {type: stamp, properties: {key: second}}]";
const plain = placed({ components: [component("web", stamps)] });
const spread = placed({
  policies: [
    topology("test"),
    topology("prod"),
    entry("o", "override", "components: [{traits: [{type: on-hub}]}]"),
  ],
});
const text = `${plain}---\n${spread}`;

suite("Placements and traits over LSP", () => {
  let server: Server;
  suiteSetup(async () => {
    server = await startServer();
  });
  setup(async () => {
    for (const [name, source] of Object.entries(witnesses))
      await server.open(`file:///project/${name}`, source);
    await server.open(uri, text);
  });
  suiteTeardown(() => server.stop());

  const show = (part: PreviewPart) =>
    server.connection.sendRequest(previewRequest, { textDocument: { uri }, ...part });
  const upTo = (traits: number) => show({ application: "shop", stage: { component: "web", traits } });

  test("each Application of a file has its own choices", async () => {
    const all = await server.connection.sendRequest(previewChoicesRequest, { textDocument: { uri } });
    assert.deepEqual(
      all.map(({ application, placements, components }) => [
        application,
        placements.map(({ id }) => id),
        components[0].variants,
      ]),
      [
        // Its template reads the cluster.
        ["shop", ["local/default"], [{ placement: "local/default", traits: ["stamp", "stamp"] }]],
        [
          "shop#2",
          ["local/test", "local/prod", "local/default"],
          ["local/test", "local/prod"].map((placement) => ({ placement, traits: ["on-hub"] })),
        ],
      ],
    );
  });

  test("a stage has only the traits so far", async () => {
    const stages = await Promise.all([0, 1, 2].map(upTo));
    assert.deepEqual(
      stages.map(({ text }) => text.match(/\w+(?=: set)/g)),
      [null, ["first"], ["first", "second"]],
    );
  });

  test("a stage in a placement shows what a trait sends to the hub", async () => {
    const { text } = await show({
      application: "shop#2",
      placement: "local/prod",
      stage: { component: "web", traits: 1 },
    });
    assert.deepEqual(text.match(/key-\w+/g), ["key-prod"]);
  });

  test("a broken trait spoils only the stages from it on", async () => {
    await upTo(2);
    await server.open(uri, text.replace("key: second", "key: word"));
    assert.deepEqual([(await upTo(1)).stale, (await upTo(2)).stale], [false, true]);
  });

  test("a placement follows an unsaved definition, and says when it is gone", async () => {
    const part = { application: "shop#2", placement: "local/prod" };
    await server.open("file:///project/witness.cue", witnesses["witness.cue"].replace("plain", "edited"));
    assert.deepEqual((await show(part)).text.match(/(place|word): .*/g), [
      "place: local/prod",
      "word: edited",
    ]);

    await server.open(uri, text.replace("namespace: prod", "namespace: live"));
    const gone = await show(part);
    assert.equal(gone.stale, true);
    assert.match(gone.text, /no placement local\/prod. It\n# +has local\/test, local\/live/);
  });

  test("what does not exist is said plainly", async () => {
    assert.match((await show({ application: "other" })).text, /no Application other/);
    assert.match(
      (await show({ application: "shop", stage: { component: "db", traits: 0 } })).text,
      /no component db/,
    );
    await assert.rejects(upTo(-1), /whole number/);
  });
});
