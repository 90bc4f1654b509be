import assert from "node:assert/strict";
import { renderMarkingInputs, withUnknownsOf } from "../../../server/src/cluster/diff-unknowns";
import { Evaluator } from "../../../server/src/cue/engine/evaluator";
import { catalogOf, renderResource } from "../../../server/src/features/revision-objects";
import { engine } from "../../support/engine";

const templates = {
  box: `output: {apiVersion: "example.com/v1", kind: "Box", metadata: name: parameter.name}\nparameter: name: string`,
  size: `patch: spec: {count: parameter.count, colour: parameter.colour}\nparameter: {count: *1 | int, colour: *"red" | string}`,
};
const definitions = Object.entries(templates).map(([name, template]) => ({
  metadata: { name },
  spec: { schematic: { cue: { template } } },
}));
const catalog = catalogOf(
  (_, type) => definitions.find(({ metadata }) => metadata.name === type),
  () => undefined,
);

function rendered(properties, parameterKey: string) {
  const components = [
    { name: "a", type: "box", properties, traits: [{ type: "size" }], inputs: [{ from: "x", parameterKey }] },
  ];
  const application = {
    apiVersion: "core.oam.dev/v1beta1",
    kind: "Application",
    metadata: { name: "shop" },
    spec: { components },
  };
  return renderMarkingInputs(application, (each) => renderResource(new Evaluator(engine), catalog, each));
}

suite("unknown values in a diff", () => {
  test("a trait's input makes only its own field unknown", async () => {
    const { objects } = await rendered({ name: "a" }, "traits[0].properties.count");
    assert.deepEqual(objects[0].resource.spec, { count: "<unknown>", colour: "red" });
  });

  test("an object without a known name is left out", async () => {
    const { objects, notes, complete } = await rendered({}, "name");
    assert.deepEqual([objects, complete], [[], false]);
    assert.match(notes.at(-1)!, /Box is left out/);
  });

  test("they follow the other side, except in what is new", () => {
    const env = (...pairs: string[][]) => ({ env: pairs.map(([name, value]) => ({ name, value })) });
    assert.deepEqual(
      withUnknownsOf(env(["old", "1"]), {
        ...env(["new", "<unknown>"], ["old", "<unknown>"]),
        unset: "<unknown>",
      }),
      env(["new", "<unknown>"], ["old", "1"]),
    );
  });
});
