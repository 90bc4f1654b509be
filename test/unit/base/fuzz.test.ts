import assert from "node:assert/strict";
import fc from "fast-check";
import { parse, stringify } from "yaml";
import { applyEdits } from "../../../server/src/base/edit";
import { MappedText } from "../../../server/src/base/mapped-text";
import type { Span } from "../../../server/src/base/span";
import { Code } from "../../../server/src/cue/engine/code";
import { stringContent } from "../../../server/src/cue/syntax/strings";
import { walk } from "../../../server/src/cue/syntax/tree";
import { editsBetween } from "../../../server/src/features/format/edits";
import { readVelaFile } from "../../../server/src/vela/read";
import { languageOf } from "../../../server/src/workspace/files";
import type { YamlNode } from "../../../server/src/yaml/node";
import { checkWellFormed, fragments, mutationsOf } from "../../support/cue-tree";
import { sessionFiles } from "../../support/session-files";
import { read } from "../yaml/support";

const numRuns = Number(process.env.VELA_RUNS ?? 1000);
const seed = Number(process.env.VELA_SEED ?? 1);

// prettier-ignore
const yamlPieces = fc.constantFrom(
  "a", "b: ", ":", "- ", "-", "? ", "\n", "\n  ", "\n    ", "\r\n", "\r", " ", "\t", "[", "]", "{", "}", ",", '"', "'", "''",
  "\\", "\\n", "\\u00e9", "\\x", "|", "|-\n  ", ">\n  ", "|+2\n", "&x ", "*x", "<<: ", "!!str ", "!!binary ", "!", "#", " # c",
  "---\n", "...\n", "%YAML 1.1\n", "{{ .a }}", "{{- if .a }}\n", "{{- else }}\n", "{{- end }}\n", "😀", "\ufeff", "\0", "\u2028",
);
const oddCharacters = fc.constantFrom(
  "\r",
  "\ufeff",
  "\0",
  "\ud83d",
  "é",
  "\\u00e9",
  "\\n",
  '#"',
  '"#',
  "'''",
);

const joined = (piece: fc.Arbitrary<string>) =>
  fc.array(piece, { maxLength: 30, size: "max" }).map((pieces) => pieces.join(""));
const damaged = (ending: string) =>
  fc
    .constantFrom(...Object.keys(sessionFiles).filter((name) => name.endsWith(ending)))
    .chain((name) => mutationsOf(sessionFiles[name]));

const cueTexts = fc.oneof(
  joined(fc.oneof({ arbitrary: fragments, weight: 5 }, oddCharacters)),
  damaged(".cue"),
);
const yamlTexts = fc.oneof({ arbitrary: joined(yamlPieces), weight: 4 }, damaged(".yaml"));

/** `finds` are inputs that once failed. */
function fuzz<T>(inputs: fc.Arbitrary<T>, check: (input: T) => void, finds: T[] = []) {
  fc.assert(fc.property(inputs, check), { seed, numRuns, examples: finds.map((each): [T] => [each]) });
}

function assertWithin(file: string, { start, end }: Span) {
  assert.ok(0 <= start && start <= end && end <= file.length, `${start} to ${end} of ${file.length}`);
}

/** Places stay in the file, and a character that stands there maps to itself and back. */
function checkMap(file: string, piece: MappedText, keepsOrder = true) {
  assertWithin(file, piece.locate({ start: 0, end: piece.text.length }).span);
  for (let offset = 0; offset < piece.text.length; offset++) {
    const { span } = piece.locate({ start: offset, end: offset + 1 });
    assertWithin(file, span);
    assert.ok(!keepsOrder || span.end <= piece.toFile(offset + 1), "The order is lost.");
    if (span.end === span.start) continue;
    assert.equal(file.slice(span.start, span.end), piece.text[offset]);
    assert.equal(piece.fromFile(span.start), offset);
  }
}

function checkNode(file: string, node: YamlNode) {
  assertWithin(file, node.location.span);
  if (node.kind === "list") for (const item of node.items) checkNode(file, item);
  else if (node.kind === "scalar") checkMap(file, node.content());
  else
    for (const entry of node.entries) {
      assertWithin(file, entry.keyLocation.span);
      checkNode(file, entry.node);
    }
}

suite("Fuzzing", function () {
  this.timeout(60_000 + 10 * numRuns);

  test("any CUE gives a whole tree, whose strings map back to the file", () =>
    fuzz(cueTexts, (text) =>
      walk(checkWellFormed(text), (node) => {
        if (node.kind !== "string") return;
        const content = stringContent(MappedText.ofFile("", text), node);
        assert.equal(content.text, node.value);
        checkMap(text, content);
      }),
    ));

  test("any YAML gives documents, whose nodes and problems map back to the file", () =>
    fuzz(yamlTexts, (text) => {
      for (const { root, location, problems } of read(text)) {
        for (const { span } of [location, ...problems.map((each) => each.location)]) assertWithin(text, span);
        if (root) checkNode(text, root);
      }
    }));

  test("a string comes back from each style of scalar, with either line break", () => {
    const styles = ["BLOCK_LITERAL", "BLOCK_FOLDED", "QUOTE_DOUBLE", "QUOTE_SINGLE"] as const;
    const inputs = fc.tuple(joined(fragments), fc.constantFrom(...styles), fc.constantFrom("\n", "\r\n"));
    fuzz(inputs, ([typed, defaultStringType, lineBreak]) => {
      const value = `a${typed}z`;
      const options = { defaultStringType, defaultKeyType: "PLAIN", lineWidth: 0 } as const;
      const text = stringify({ key: value }, options).replaceAll("\n", lineBreak);
      const [{ root, templated }] = read(text);
      // The library writes some strings wrongly.
      fc.pre(!templated && parse(text).key === value);
      assert.deepEqual(root?.value, { key: value });
      checkNode(text, root!);
    });
  });

  test("the code of a damaged definition maps back to the file", () => {
    const names = ["definitions/queue.yaml", "definitions/settings.cue", "definitions/web.cue"];
    const inputs = fc
      .constantFrom(...names)
      .chain((name) => fc.tuple(fc.constant(name), mutationsOf(sessionFiles[name])));
    fuzz(
      inputs,
      ([name, text]) => {
        for (const { template, status } of readVelaFile(name, text, languageOf(name)).definitions) {
          // A template gets the imports first, wherever they stand.
          if (template) checkMap(text, template, name.endsWith(".yaml"));
          for (const code of Object.values(status)) checkMap(text, code);
        }
      },
      [["a.cue", 'a: type: "trait"\ntemplate: patch: {}\nimport "list"']],
    );
  });

  test("each byte of rewritten code leads to a place in the file", () =>
    fuzz(fc.tuple(joined(fragments), joined(fragments)), ([before, after]) => {
      const code = Code.of(MappedText.ofFile("", before)).rewritten(after);
      for (let byte = 0; byte <= Buffer.byteLength(after); byte++)
        assertWithin(before, code.locate(byte).span);
    }));

  test("the edits between two texts turn one into the other", () =>
    fuzz(fc.tuple(joined(fragments), joined(fragments)), ([before, after]) =>
      assert.equal(applyEdits(before, editsBetween(before, after)), after),
    ));
});
