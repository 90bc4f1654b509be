import assert from "node:assert/strict";
import { soleApplication } from "../../../server/src/cluster/sole-application";
import { fakeServer } from "./fake-server";

const shop = { namespace: "team", name: "shop" };
const item = { metadata: shop };

suite("the sole Application", () => {
  const server = fakeServer();

  for (const [what, code, body, expected] of [
    ["one", 200, { items: [item] }, shop],
    ["none", 200, { items: [] }, undefined],
    ["two", 200, { items: [item, item] }, undefined],
    ["one with more to come", 200, { items: [item], metadata: { continue: "next" } }, undefined],
    ["a failure", 500, {}, undefined],
  ] as const)
    test(`is ${expected ? "" : "not "}found in ${what}`, async () => {
      const found = soleApplication(server.connect());
      (await server.next()).answer(code, body);
      assert.deepEqual(await found, expected);
    });

  test("is looked for in the context's namespace if the rest is forbidden", async () => {
    const found = soleApplication(server.connect());
    (await server.next()).answer(403, {});
    const narrower = await server.next();
    assert.match(narrower.path, /namespaces\/team\/applications$/);
    narrower.answer(200, { items: [item] });
    assert.deepEqual(await found, shop);
  });
});
