import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { explore } from "../../server/src/features/explore";
import { uriOf } from "../../server/src/host/disk";
import { projectOn } from "../support/core";
import { corpusFiles, corpusPath, corpusSuite } from "../support/corpus";
import { unguarded } from "../support/guards";

const runs = Number(process.env.VELA_RUNS ?? 12);

function builtIn(kinds: RegExp) {
  return corpusFiles("definitions/1.11")
    .map((file) => ({ name: path.basename(file), uri: uriOf(file), text: readFileSync(file, "utf8") }))
    .filter(({ text }) => kinds.test(/^\ttype: +"([\w-]+)"/m.exec(text)?.[1] ?? ""));
}

corpusSuite("explore on the built-in definitions", function () {
  this.timeout(3_600_000);

  test("reaches nine in ten branches of the components and traits", async () => {
    const { core, workspace } = await projectOn([corpusPath("definitions/1.11")]);
    let [all, taken] = [0, 0];
    for (const { uri } of builtIn(/^(component|trait)$/)) {
      const { value } = await explore(core, workspace.file(uri)!.definitions[0]);
      all += value!.branches;
      taken += value!.reached;
    }
    assert.ok(all > 700 && taken >= 0.9 * all, `${taken} of ${all}`);
  });

  test("names the field of a guard that was removed, with properties that omit it", async () => {
    const { core, workspace } = await projectOn([corpusPath("definitions/1.11")]);
    const edits = builtIn(/^component$/).flatMap((file) =>
      unguarded(file.text).map((edit) => ({ ...file, ...edit })),
    );
    const count = Math.min(runs, edits.length);
    const chosen = fc.shuffledSubarray(edits, { minLength: count, maxLength: count });
    for (const { name, uri, text, field, line } of fc.sample(chosen, { seed: 7, numRuns: 1 })[0]) {
      const { problems } = await explore(core, workspace.open(uri, text, "cue").definitions[0]);
      const names = new RegExp(`\\b${field}"?\\]? is optional`);
      const found = problems.find(
        ({ code, message }) => code === "unguarded-optional" && names.test(message),
      );
      assert.ok(found?.example, `${name}:${line} ${field}`);
      await workspace.close(uri);
    }
  });
});
