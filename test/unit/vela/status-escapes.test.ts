import assert from "node:assert/strict";
import { stringify } from "yaml";
import { convert } from "../../../server/src/features/convert";
import { storeDefinition } from "../../../server/src/vela/definition/stored";
import type { Definition } from "../../../server/src/vela/model";
import { projectOf } from "../../support/core";
import { definition } from "../../support/sources";

async function refusalsOf(text: string) {
  const { core, item } = projectOf({ "a.cue": text });
  const { problems } = await storeDefinition(core.evaluator, item as Definition);
  return problems.map(({ code }) => code);
}

const withPolicy = (written: string) =>
  definition("trait", "a", "patch: {}", { attributes: `status: healthPolicy: ${written}` });

const pattern = String.raw`isHealth: "a" =~ "^v\\d+"`;
const rawPattern = String.raw`isHealth: "a" =~ #"^v\d+"#`;

/** Each verdict is that of `vela def render`. */
suite("escapes in a status block of a CUE file", () => {
  for (const written of [
    `#"""\n${pattern}\n"""#`,
    `##"""\n${pattern}\n"""##`,
    JSON.stringify(pattern),
    `"""\n${String.raw`isHealth: \"a\" == "a"`}\n"""`,
    String.raw`{isHealth: #"\#(context.name)"# == "a"}`,
    `{isHealth: #"""\na\n"""# == "a"}`,
  ])
    test(`KubeVela refuses ${written.replaceAll("\n", " ")}`, async () =>
      assert.deepEqual(await refusalsOf(withPolicy(written)), ["invalid-status"]));

  for (const written of [
    `{${pattern}}`,
    `#"""\n${rawPattern}\n"""#`,
    `##"${rawPattern}"##`,
    `#"""\n${pattern}\n"""# @disableValidation()`,
  ])
    test(`it takes ${written.replaceAll("\n", " ")}`, async () =>
      assert.deepEqual(await refusalsOf(withPolicy(written)), []));

  test("a resource is converted to a file that it takes", async () => {
    const { core, item } = projectOf({
      "a.yaml": stringify({
        apiVersion: "core.oam.dev/v1beta1",
        kind: "TraitDefinition",
        metadata: { name: "a" },
        spec: { schematic: { cue: { template: "patch: {}" } }, status: { healthPolicy: `${pattern}\n` } },
      }),
    });
    assert.deepEqual(await refusalsOf((await convert(core, item as Definition)).value!.text), []);
  });
});
