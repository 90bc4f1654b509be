import assert from "node:assert/strict";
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
