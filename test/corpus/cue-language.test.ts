import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import fc from "fast-check";
import { parseCue } from "../../server/src/cue/syntax/parser";
import { tokenize } from "../../server/src/cue/syntax/scanner";
import { complete } from "../../server/src/features/completion";
import { hover } from "../../server/src/features/hover";
import { signatureHelp } from "../../server/src/features/signature-help";
import { uriOf } from "../../server/src/host/disk";
import type { Environment } from "../../server/src/vela/environment";
import type { VelaFile } from "../../server/src/vela/model";
import { readVelaFile } from "../../server/src/vela/read";
import { projectOn } from "../support/core";
import { corpusFiles, corpusPath, corpusSuite } from "../support/corpus";
import { checkWellFormed, mutationsOf } from "../support/cue-tree";

function read(folder?: string) {
  return corpusFiles(folder)
    .filter((path) => /\.(cue|yaml)$/.test(path))
    .map((path) =>
      readVelaFile(uriOf(path), readFileSync(path, "utf8"), path.endsWith(".cue") ? "cue" : "yaml"),
    );
}

function codeOf(file: VelaFile) {
  return file.definitions.flatMap(({ template, status }) => [template ?? [], Object.values(status)].flat());
}

/** Each name that follows `parameter.` in the code of a file, with its offset there. */
function parameterUses(file: VelaFile, environment: Environment) {
  const pieces = environment.addonOf(file.source.uri) ? [file.source] : codeOf(file);
  return pieces.flatMap((code) =>
    tokenize(code.text).flatMap(({ text, start }, index, tokens) => {
      const before = tokens.slice(Math.max(0, index - 3), index).map((token) => token.text);
      const isUse = before.at(-1) === "." && before.at(-2) === "parameter" && before.at(-3) !== ".";
      return isUse ? { name: text, offset: code.toFile(start) } : [];
    }),
  );
}

corpusSuite("CUE language features on the corpus", function () {
  this.timeout(300_000);
  let files: VelaFile[];
  suiteSetup(() => (files = read()));

  test("the parser accepts every file, template and status block", () => {
    const pieces = files.flatMap((file) => [
      ...(file.language === "cue" ? [file.source] : []),
      ...codeOf(file),
    ]);
    const errors = pieces.flatMap(({ uri, text }) =>
      parseCue(text).errors.map(({ message }) => `${uri}: ${message}`),
    );
    assert.ok(pieces.length > 300);
    assert.deepEqual(errors, []);
  });

  test("a line cut off after `parameter.` completes to the name that stood there", async () => {
    const { workspace } = await projectOn([corpusPath("awkward/addons")]);
    const uses = files.flatMap((file) => parameterUses(file, workspace).map((use) => ({ file, ...use })));
    const inAddons = uses.filter(({ file }) => workspace.addonOf(file.source.uri));
    const misses = uses.filter(({ file: { source, language }, name, offset }) => {
      const cut = source.text.slice(0, offset) + source.text.slice(offset).replace(/.*/, "");
      const offered = complete(readVelaFile(source.uri, cut, language), offset, workspace);
      return !offered.some(({ label }) => label === name);
    });
    console.log(
      `\n  Completion offers ${uses.length - misses.length} of ${uses.length} parameters; ${inAddons.length} are in addons.`,
    );
    const report = misses.map(({ file, name }) => `${file.source.uri}: ${name}`).join("\n");
    assert.ok(uses.length > 1000 && inAddons.length > 0 && misses.length <= uses.length / 100, report);
  });

  test("no prefix or mutation of a file makes the parser or a request throw", async () => {
    const { workspace } = await projectOn([], [corpusPath("definitions/1.11")]);
    const edited = fc.constantFrom(...files).chain((file) => {
      const { text } = file.source;
      const prefixes = fc.nat(text.length).map((end) => text.slice(0, end));
      const offsets = fc.array(fc.nat(text.length), { minLength: 3, maxLength: 3 });
      return fc.tuple(fc.constant(file), fc.oneof(prefixes, mutationsOf(text)), offsets);
    });
    const answers = fc.property(fc.noBias(edited), ([{ source, language }, text, offsets]) => {
      const file = readVelaFile(source.uri, text, language);
      for (const code of language === "cue" ? [file.source] : codeOf(file)) checkWellFormed(code.text);
      for (const offset of offsets.map((each) => Math.min(each, text.length))) {
        signatureHelp(file, offset, workspace);
        for (const { span } of [
          hover(file, offset, workspace) ?? [],
          complete(file, offset, workspace),
        ].flat()) {
          assert.ok(
            span.start <= offset && offset <= span.end,
            "An answer is about the place of the cursor.",
          );
        }
      }
    });
    fc.assert(answers, { seed: 1, numRuns: 1500, endOnFailure: true });
  });
});
