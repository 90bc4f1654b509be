import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import fc from "fast-check";
import { parseCue } from "../../server/src/cue/syntax/parser";
import { readVelaFile } from "../../server/src/vela/read";
import { corpusFiles, corpusSuite } from "../support/corpus";
import { fragments, mutationsOf } from "../support/cue-tree";
import { cueAccepts } from "../support/cue-verdicts";

const runs = Number(process.env.VELA_RUNS ?? 3000);

function corpusCode() {
  return corpusFiles()
    .filter((path) => /\.(cue|yaml)$/.test(path))
    .map((path) => readVelaFile(path, readFileSync(path, "utf8"), path.endsWith(".cue") ? "cue" : "yaml"))
    .flatMap(({ language, source, definitions }) => [
      ...(language === "cue" ? [source] : []),
      ...definitions.flatMap(({ template, status }) => [template ?? [], Object.values(status)].flat()),
    ])
    .map(({ text }) => text);
}

/** The texts that only one of the parsers rejects, each with the line at which ours does. */
async function disagreements(texts: string[]) {
  const verdicts = await cueAccepts(texts);
  const rejected = texts.flatMap((text, index) => {
    const [error] = verdicts[index] ? parseCue(text).errors : [];
    return error
      ? `${error.message} ${JSON.stringify(text.slice(Math.max(0, error.start - 30), error.end + 30))}`
      : [];
  });
  const accepted = texts.filter((text, index) => !verdicts[index] && parseCue(text).errors.length === 0);
  return { rejected, accepted, valid: verdicts.filter(Boolean).length };
}

corpusSuite("The parser beside CUE's own", function () {
  this.timeout(300_000);
  let code: string[];
  suiteSetup(() => (code = corpusCode()));

  test("agrees on every file, template and status block", async () => {
    const { rejected, accepted, valid } = await disagreements(code);
    assert.deepEqual({ rejected, accepted }, { rejected: [], accepted: [] });
    assert.ok(valid > 300);
  });

  async function checkSample(what: string, texts: fc.Arbitrary<string>) {
    const { rejected, accepted, valid } = await disagreements(
      fc.sample(fc.noBias(texts), { seed: 1, numRuns: runs }),
    );
    console.log(
      `\n  Of ${runs} ${what}, CUE accepts ${valid}; ours rejects ${rejected.length} of those, and accepts ${accepted.length} more.`,
    );
    assert.deepEqual(rejected, []);
    // Only the engine reports syntax errors, so one that ours misses is merely placed less well.
    assert.ok(valid > runs / 50 && accepted.length <= runs / 100, accepted.slice(0, 5).join("\n---\n"));
  }

  test("accepts every mutation that CUE accepts, and hardly any other", () =>
    checkSample(
      "mutations",
      fc.constantFrom(...code.filter((text) => text.length < 3000)).chain(mutationsOf),
    ));

  test("accepts every jumble of tokens that CUE accepts, and hardly any other", () =>
    checkSample(
      "jumbles",
      fc.array(fragments, { minLength: 1, maxLength: 6 }).map((parts) => parts.join("")),
    ));
});
