import assert from "node:assert/strict";
import { ruleProblemsOfFile } from "../../../server/src/features/rules";
import { projectOf } from "../../support/core";
import { definition, externalPackage } from "../../support/sources";
import { crd } from "../kubernetes/support";

/** What the fixes in the last file write. */
function checkFixTexts(files: Record<string, string>, expected: string[]) {
  const { core, file } = projectOf(files);
  const fixes = ruleProblemsOfFile(file, core.environment).flatMap(({ fixes = [] }) => fixes);
  assert.deepEqual(
    fixes.flatMap(({ edits }) => edits.map(({ text }) => text)),
    expected,
  );
}

suite("the fix for a misspelt name quotes one that needs it", () => {
  test("in a custom kind", () =>
    checkFixTexts(
      {
        "crd.yaml": crd.replaceAll("degrees", "max-heat"),
        "a.cue": definition(
          "component",
          "a",
          `output: {apiVersion: "pottery.example/v1", kind: "Kiln", spec: {maxHeat: 900, fule: "gas"}}`,
        ),
      },
      ['"max-heat"', "fuel"],
    ));

  test("in the inputs and results of a call", () =>
    checkFixTexts(
      {
        "package.yaml": externalPackage(
          "ext/shop",
          `#Order: {#do: "order", #provider: "shop", $params: {"item-id": string}, $returns: {"order-id": string}}`,
        ),
        "a.cue": definition(
          "workflow-step",
          "a",
          `a: shop.#Order & {$params: itemId: "x"}\nb: a.$returns.orderId`,
          {
            imports: `import "ext/shop"`,
          },
        ),
      },
      ['"item-id"', '"order-id"'],
    ));
});
