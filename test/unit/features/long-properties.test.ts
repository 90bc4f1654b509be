import assert from "node:assert/strict";
import { Previews } from "../../../server/src/features/preview";
import type { PreviewView } from "../../../server/src/protocol";
import { projectOf } from "../../support/core";
import { definition } from "../../support/sources";

async function previewWith(count: number, view: PreviewView, name = "web") {
  const parameters = Array.from({ length: count }, (_, index) => `parameter: p${index}: int`);
  const template = ['output: {apiVersion: "v1", kind: "ConfigMap"}', ...parameters].join("\n");
  const { core, file } = projectOf({ "a.cue": definition("component", name, template) });
  return (await new Previews(({ message }) => message).show(core, file, view)).text;
}

suite("the properties in a preview", () => {
  for (const view of ["output", "status"] as const) {
    test(`a few come before the ${view}`, async () =>
      assert.match(await previewWith(4, view), /^# .*properties:\n(# {3}p\d: .*\n){4}/));

    test(`many come after the ${view}`, async () =>
      assert.match(
        await previewWith(5, view),
        /^# .*properties:\n# {3}\(listed at the end\)\n[^]*\n# The properties:\n(# {3}p\d: .*\n){5}$/,
      ));
  }

  test("they move from under a heading of two lines too", async () =>
    assert.match(
      await previewWith(9, "output", "a-much-longer-name"),
      /^# .*\n# properties:\n# {3}\(listed/,
    ));
});
