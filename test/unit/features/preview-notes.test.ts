import assert from "node:assert/strict";
import { Previews } from "../../../server/src/features/preview";
import { renderPart } from "../../../server/src/features/preview-part";
import type { PreviewPart } from "../../../server/src/protocol";
import { projectOf } from "../../support/core";
import { component, type Parts, placed, topology, witnesses } from "../../support/placed";
import { definition } from "../../support/sources";

const versioned = definition("trait", "versioned", 'patch: data: minor: "\\(context.clusterVersion.minor)"');
const components = [component("web", "traits: [{type: versioned}]")];

async function linesOf(parts: Parts, part: PreviewPart = {}) {
  const { core, file } = projectOf({ ...witnesses, "versioned.cue": versioned, "app.yaml": placed(parts) });
  return (await renderPart(core, file.applications[0], part)).value!.text.split("\n");
}

suite("the notes of a preview", () => {
  test("a topology points to placements first, in short lines", async () => {
    const lines = await linesOf({ components, policies: [topology("staging")] });
    const notes = lines.slice(1).filter((line) => line.startsWith("#"));
    assert.match(
      notes.join("").replaceAll("#  ", ""),
      /^# As in vela dry-run.*Preview a Placement.*# context\./,
    );
    assert.deepEqual(
      notes.filter((line) => line.length > 54),
      [],
    );
  });
  const name = "a-component-with-quite-a-long-name";
  const output = 'output: {apiVersion: "v1", kind: "ConfigMap"}\nparameter: text: string';
  for (const view of ["output", "schema", "status"] as const)
    test(`the heading of the ${view} is in short lines`, async () => {
      const { core, file } = projectOf({ "a.cue": definition("component", name, output) });
      const { text } = await new Previews(({ message }) => message).show(core, file, view);
      assert.match(text, new RegExp(name));
      assert.doesNotMatch(text, /^#.{54}/m);
    });

  test("a long problem goes on below its start", async () => {
    const { core, file } = projectOf({ "a.cue": definition("component", "a", "output: (") });
    const { text } = await new Previews(() => "word ".repeat(12).trim()).show(core, file, "output");
    assert.match(text, /:\n# {3}word( word){9}\n# {5}word word\n/);
  });

  test("without one, nothing is said of placements", async () =>
    assert.doesNotMatch((await linesOf({ components })).join("\n"), /placement/i));

  for (const placement of [undefined, "local/staging"])
    test(`a trait's diff starts at its change, ${placement ?? "as a dry run"}`, async () => {
      const at = (traits: number) =>
        linesOf(
          { components, policies: [topology("staging")] },
          { placement, stage: { component: "web", traits } },
        );
      const [before, after] = [await at(0), await at(1)];
      assert.match(
        after.find((line, index) => line !== before[index])!,
        /^ +minor:/,
      );
      assert.match(after.join("\n"), /# context\.clusterVersion/);
    });
});
