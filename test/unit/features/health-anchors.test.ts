import assert from "node:assert/strict";
import { healthAnchors } from "../../../server/src/features/health-anchors";
import { specDigest } from "../../../server/src/vela/application/stored-spec";
import { projectOf } from "../../support/core";
import { application } from "../../support/sources";

const anchorsOf = (text: string) => healthAnchors(projectOf({ "app.yaml": text }).file);

const shop = application(`
  components:
    - type: web
      name: front
      properties: {replicas: 2, args: []}
      dependsOn: []
      traits:
        - type: expose
  workflow:
    steps:
      - type: step-group
        subSteps:
          - {name: wait, type: suspend}
          - type: suspend`);

suite("anchors of live health", () => {
  test("are on each name, with the webhook's for steps that have none", () => {
    const [root] = anchorsOf(shop);
    const all = [root, ...root.components.flatMap((each) => [each, ...each.traits]), ...root.steps];
    assert.deepEqual(
      all.map(({ name, range }) => `${name} ${range.start.line + 1}`),
      ["shop 4", "front 9", "expose 13", "step-0 16", "wait 18", "step-0-1 19"],
    );
  });

  test("have the digest of the spec as a cluster stores it, and of no other", () => {
    const subSteps = [
      { name: "wait", type: "suspend" },
      { name: "step-0-1", type: "suspend" },
    ];
    const stored = (properties) =>
      specDigest({
        workflow: { steps: [{ name: "step-0", subSteps, type: "step-group" }] },
        components: [{ name: "front", properties, traits: [{ type: "expose" }], type: "web" }],
      });
    const [{ specDigest: written }] = anchorsOf(shop);
    assert.equal(written, stored({ args: [], replicas: 2 }));
    assert.notEqual(written, stored({ args: [], replicas: 3 }));
    assert.notEqual(written, stored({ replicas: 2 }));
  });

  test("have no digest while the text is broken", () =>
    assert.deepEqual(
      anchorsOf(`${shop}  policies: [\n`).map(({ name, specDigest }) => [name, specDigest]),
      [["shop", undefined]],
    ));
});
