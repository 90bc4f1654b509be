import assert from "node:assert/strict";
import { type JsonObject, objectAt } from "../../../../server/src/base/json";
import { terraformWorkload } from "../../../../server/src/vela/terraform/workload";

function render(properties: JsonObject | undefined, schematic: JsonObject = {}) {
  const terraform = { configuration: "module", ...schematic };
  const definition = { metadata: { annotations: { note: "x" } }, spec: { schematic: { terraform } } };
  return terraformWorkload({ name: "db", namespace: "shop", properties, definition });
}

function specOf(...input: Parameters<typeof render>) {
  const result = render(...input);
  assert.ok("workload" in result);
  return objectAt(result.workload, "spec")!;
}

suite("the workload of a Terraform component", () => {
  test("is a Configuration", () =>
    assert.deepEqual(render({ size: 2 }, { type: "hcl" }), {
      workload: {
        apiVersion: "terraform.core.oam.dev/v1beta2",
        kind: "Configuration",
        metadata: { name: "db", namespace: "shop", annotations: { note: "x" }, creationTimestamp: null },
        spec: { gitRef: {}, hcl: "module", variable: { size: 2 } },
        status: { apply: {}, destroy: {} },
      },
    }));

  test("has no module without a type, and null variables without properties", () =>
    assert.deepEqual(specOf(undefined), { gitRef: {}, variable: null }));

  test("takes the path of a remote module from the definition alone", () =>
    assert.deepEqual(specOf({ path: "p" }, { type: "remote" }), {
      gitRef: {},
      remote: "module",
      variable: { path: "p" },
    }));

  test("inherits the references that the properties do not set", () => {
    const schematic = { providerRef: { name: "a" }, writeConnectionSecretToRef: { name: "s" } };
    assert.deepEqual(specOf({ providerRef: { unknown: 1 } }, schematic), {
      gitRef: {},
      providerRef: { name: "" },
      writeConnectionSecretToRef: { name: "s", namespace: "shop" },
      variable: {},
    });
  });

  test("fills fields in any case, but removes variables only by their exact name", () =>
    assert.deepEqual(specOf({ CustomRegion: "eu", forceDelete: false, inlineCredentials: false }), {
      gitRef: {},
      customRegion: "eu",
      forceDelete: false,
      variable: { CustomRegion: "eu", inlineCredentials: false },
    }));

  test("rounds large integers", () =>
    assert.deepEqual(specOf({ id: 9007199254740993n }).variable, { id: 9007199254740992n }));

  test("fails on a property of the wrong type, and on an empty configuration", () => {
    const results = [render({ Backend: { s3: { key: 1 } } }), render({}, { configuration: "" })];
    assert.deepEqual(
      results.map((result) => "fault" in result && result.fault.path),
      [["Backend", "s3", "key"], []],
    );
  });
});
