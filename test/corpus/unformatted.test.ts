/** A template that is rendered unformatted must be the same code as the one that a cluster would hold. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import fc from "fast-check";
import { parseErrors } from "../../server/src/cue/engine/syntax-errors";
import { parseCue } from "../../server/src/cue/syntax/parser";
import { storeDefinition, storeForRendering } from "../../server/src/vela/definition/stored";
import { projectOf } from "../support/core";
import { corpusFiles, corpusSuite } from "../support/corpus";
import { fragments, soundStruct } from "../support/cue-tree";
import { definition } from "../support/sources";

const runs = Number(process.env.VELA_RUNS ?? 1000);

/** Without places and comments. */
function meaningOf(text: string) {
  const { decls, errors } = parseCue(text);
  const layout = ["start", "end", "inside", "doc"];
  return JSON.stringify({ decls, errors }, (key, value) => (layout.includes(key) ? undefined : value));
}

/** Returns whether formatting was spared. */
async function compare(text: string) {
  const { core, file } = projectOf({ "a.cue": text });
  const [found] = file.definitions;
  if (found === undefined) return false;
  const quick = await storeForRendering(core.evaluator, found);
  const exact = await storeDefinition(core.evaluator, found);
  if (quick === exact || (!quick.value && !exact.value)) return false;
  if (exact.problems[0]?.code === "syntax-error") {
    // Our parser overlooks a few slips. Only in the template may they stay, where the engine meets them as it renders.
    assert.notDeepEqual(await parseErrors(core.evaluator, quick.value!.template!.text), [], text);
    return false;
  }
  assert.deepEqual(quick.problems, exact.problems, text);
  assert.equal(meaningOf(quick.value!.template!.text), meaningOf(exact.value!.template!.text), text);
  return true;
}

corpusSuite("templates that are rendered unformatted", function () {
  this.timeout(600_000);
  let texts: string[];
  suiteSetup(() => {
    const paths = corpusFiles("definitions").filter((path) => path.endsWith(".cue"));
    texts = paths.map((path) => readFileSync(path, "utf8"));
  });

  async function countSpared(all: string[]) {
    let spared = 0;
    for (const text of all) if (await compare(text)) spared++;
    return spared;
  }

  test("mean the same, for the built-in definitions", async () =>
    assert.ok((await countSpared(texts)) > texts.length / 4));

  // prettier-ignore
  const typed = fc.oneof(fragments, fc.constantFrom(
    '"name": 1\n', "X=", "[string]: _\n", "...\n", "< -1", "! ", "0", "1.", "1K", "// c\n", "\n\n", "((1))",
    "let name = 1\n", "_", "a: {b: 1}\n", " @x()", "__", "'b'", "\\n", "#a: ", "(a): ", "[a]: ",
  ));

  test("and with something typed into them", async () => {
    const edited = fc.constantFrom(...texts.filter(({ length }) => length < 2500)).chain((text) => {
      const places = [...text.matchAll(/\b|\s/g)].map(({ index }) => index);
      const inTemplate = places.filter((index) => index > text.indexOf("template:"));
      return fc
        .tuple(fc.constantFrom(...inTemplate), typed)
        .map(([at, piece]) => text.slice(0, at) + piece + text.slice(at));
    });
    assert.ok((await countSpared(fc.sample(fc.noBias(edited), { seed: 1, numRuns: runs }))) > runs / 20);
  });

  test("and with lines turned into comments, or comments put between them", async () => {
    const commented = fc
      .tuple(
        fc.constantFrom(...texts.filter(({ length }) => length < 4000)),
        fc.array(fc.tuple(fc.nat(), fc.constantFrom("//", "// c\n", "// c\n\n", "\n")), {
          minLength: 1,
          maxLength: 3,
        }),
      )
      .map(([text, leads]) => {
        const lines = text.split("\n");
        for (const [index, lead] of leads) lines[index % lines.length] = lead + lines[index % lines.length];
        return lines.join("\n");
      });
    assert.ok((await countSpared(fc.sample(fc.noBias(commented), { seed: 1, numRuns: runs }))) > runs / 20);
  });

  test("and for any layout of sound code", async () => {
    const templates = soundStruct.map((struct) => `a: type: "component"\ntemplate: ${struct}\n`);
    assert.ok((await countSpared(fc.sample(fc.noBias(templates), { seed: 1, numRuns: runs }))) > runs / 10);
  });

  test("but not where the text around the template is refused", async () => {
    const [head, template] = ['a: type: "component"\n', 'template: output: kind: strings.ToUpper("a")\n'];
    const line = 'import "strings"\n';
    for (const before of [head + line, `${line}package a\n${head}`, `${line}let x = 1\nlet x = 2\n${head}`])
      assert.equal(await compare(before + template), false);
    assert.equal(await compare(line + head + template), true);
  });

  test("and for jumbles of tokens", async () => {
    const jumbles = fc
      .array(typed, { minLength: 1, maxLength: 5 })
      .map((parts) => definition("component", "a", `output: ${parts.join("")}`));
    assert.ok((await countSpared(fc.sample(fc.noBias(jumbles), { seed: 1, numRuns: runs }))) > runs / 100);
  });
});
