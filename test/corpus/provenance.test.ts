/** Provenance against an oracle: change one property of a recorded Application, and see which fields change. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import fc from "fast-check";
import { stringifyJson } from "../../server/src/base/json";
import { renderApplication } from "../../server/src/vela/render/application";
import { projectOn } from "../support/core";
import { corpusPath, corpusRows, corpusSuite } from "../support/corpus";
import { perturb, propertiesOf } from "../support/perturbation";

/** `PROVENANCE=all` tries every property of every Application. */
const all = process.env.PROVENANCE === "all";

function some<T>(items: T[], count: number) {
  if (all || items.length <= count) return items;
  return fc.sample(fc.subarray(items, { minLength: count, maxLength: count }), { seed: 7, numRuns: 1 })[0];
}

corpusSuite("Provenance", function () {
  this.timeout(all ? 0 : 120_000);

  test("names a property for just the fields that change with it", async () => {
    const renders = corpusRows("renders").filter(({ error }) => error === undefined);
    const generated = corpusRows("generated").filter(({ error }) => error === undefined);
    const cases = [
      ...some(renders, 10).map((row) => [row.definitions, readFileSync(corpusPath(row.application), "utf8")]),
      ...some(generated, 15).map((row) => [["definitions/1.11"], stringifyJson(row.application, 2)]),
    ] as [string[], string][];
    const projects = new Map<string, Awaited<ReturnType<typeof projectOn>>>();
    const total = { properties: 0, right: 0, faults: [] as string[] };

    for (const [folders, text] of cases) {
      const paths = folders.map((folder) => corpusPath(folder));
      const project = projects.get(paths.join()) ?? (await projectOn([], paths));
      projects.set(paths.join(), project);
      const { core, workspace } = project;
      const [application] = workspace.open("file:///app.yaml", text, "yaml").applications;
      const { value } = await renderApplication(core.evaluator, workspace, application);
      for (const group of some([...value!.groups], 2)) {
        for (const { stage, path } of some(propertiesOf(group), 3)) {
          const verdict = await perturb(core.evaluator, group, stage, path);
          if (verdict === undefined) continue;
          total.properties++;
          total.right += verdict.right;
          total.faults.push(...verdict.missed.map((each) => `missed in ${application.name}: ${each}`));
          total.faults.push(...verdict.wrong.map((each) => `wrong in ${application.name}: ${each}`));
        }
      }
    }
    if (all)
      console.log(`${cases.length} Applications, ${total.properties} properties, ${total.right} fields`);
    assert.deepEqual(total.faults, []);
    assert.ok(total.right > 30);
  });
});
