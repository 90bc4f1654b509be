import assert from "node:assert/strict";
import { Evaluator } from "../../../server/src/cue/engine/evaluator";
import { withoutNameless, withUnknownsOf } from "../../../server/src/features/diff/unknowns";
import { catalogOf, renderResource } from "../../../server/src/features/revision-objects";
import { engine } from "../../support/engine";

const template = `output: {apiVersion: "example.com/v1", kind: "Box", metadata: name: parameter.name}\nparameter: name: string`;
const catalog = catalogOf(
  () => ({ metadata: { name: "box" }, spec: { schematic: { cue: { template } } } }),
  () => undefined,
);

suite("unknown values in a diff", () => {
  test("an object without a known name is left out", async () => {
    const application = {
      apiVersion: "core.oam.dev/v1beta1",
      kind: "Application",
      metadata: { name: "shop" },
      spec: { components: [{ name: "a", type: "box", inputs: [{ from: "x", parameterKey: "name" }] }] },
    };
    const { objects, notes, complete } = withoutNameless(
      await renderResource(new Evaluator(engine), catalog, application),
    );
    assert.deepEqual([objects, complete], [[], false]);
    assert.match(notes.at(-1)!, /Box is left out/);
  });

  test("they follow the other side, except in what is new", () => {
    const env = (...pairs: string[][]) => ({ env: pairs.map(([name, value]) => ({ name, value })) });
    assert.deepEqual(
      withUnknownsOf(env(["old", "1"]), env(["new", "<unknown>"], ["old", "<unknown>"])),
      env(["new", "<unknown>"], ["old", "1"]),
    );
  });

  test("and hide no change beside them", () =>
    assert.deepEqual(
      withUnknownsOf(
        { args: ["safe", "db"], url: "a:1" },
        { args: ["wipe", "<unknown>"], url: "<unknown>:2" },
      ),
      {
        args: ["wipe", "db"],
        url: "<unknown>:2",
      },
    ));
});
