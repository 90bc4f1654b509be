import assert from "node:assert/strict";
import fc from "fast-check";
import { applyEdits } from "../../../server/src/base/edit";
import { type Json, listAt } from "../../../server/src/base/json";
import { appendItem } from "../../../server/src/yaml/append";
import type { YamlMap } from "../../../server/src/yaml/node";
import { read } from "./support";

function rootOf(text: string) {
  const { root, problems } = read(text)[0]!;
  assert.deepEqual(problems, []);
  return root as YamlMap;
}

function appended(text: string, item: Json = { name: "new", n: [1] }) {
  const edits = appendItem(text, rootOf(text), "cases", item);
  return edits && applyEdits(text, edits);
}

suite("appending to a YAML list", () => {
  const block = '  - name: new\n    "n":\n      - 1';
  const flow = '{"name": "new", "n": [1]}';
  const examples = {
    "a block": ["cases:\n  - a: 1\n", `cases:\n  - a: 1\n${block}\n`],
    "kubectl's indentation": ["cases:\n- a: 1\nb: 2\n", 'cases:\n- a: 1\n- name: new\n  "n":\n  - 1\nb: 2\n'],
    "no final line break": ["cases:\n  - a: 1 # one", `cases:\n  - a: 1 # one\n${block}`],
    "items that stand apart": ["cases:\n  - a\n\n  - b\n", `cases:\n  - a\n\n  - b\n\n${block}\n`],
    "comments on the last item and on what follows": [
      "cases:\n  - a: 1\n    # b: 2\n\n# The end\n",
      `cases:\n  - a: 1\n    # b: 2\n${block}\n\n# The end\n`,
    ],
    "text that keeps its blank lines": ["cases:\n  - |+\n    x\n\n", `cases:\n  - |+\n    x\n\n${block}\n`],
    "text that ends the file": ["cases:\n  - |\n    x", `cases:\n${block}\n  - |\n    x`],
    "empty brackets": ["cases: [] # none\na: 1\n", `cases: # none\n${block}\na: 1\n`],
    "no value": ["cases:\n", `cases:\n${block}\n`],
    "no key": ["\ufeffa: 1\r\n", `\ufeffa: 1\r\ncases:\r\n${block.replaceAll("\n", "\r\n")}\r\n`],
    brackets: ["cases: [ a ]", `cases: [ a, ${flow} ]`],
    "brackets over several lines": ["cases: [\n  a,\n]", `cases: [\n  a,\n  ${flow}\n]`],
    JSON: ['{"cases": []}', `{"cases": [${flow}]}`],
  };
  for (const [title, [before, after]] of Object.entries(examples))
    test(title, () => assert.equal(appended(before!), after));

  test("leaves alone a list that is shared, and what is no list", () => {
    for (const text of ["a: &a [1]\ncases: *a", "cases: &a [1]\nb: *a", "cases: 5", "cases: {a: 1}"])
      assert.equal(appended(text), undefined, text);
  });

  test("keeps every byte and every value, in any style", () => {
    const tricky = [..."ay01 \n\n\t\r#:-,'\"\\|>[]{}&*\x85\u2028😀", "{{ x }}", "---", "<<"];
    const string = fc.string({ unit: fc.constantFrom(...tricky), maxLength: 6 });
    const item = fc.record({
      name: string,
      properties: fc.oneof(string, fc.constant(2n ** 60n), fc.array(string, { maxLength: 2 })),
    });
    const property = fc.property(files, item, (text, { name, properties }) => {
      const root = rootOf(text);
      const edits = appendItem(text, root, "cases", { name, properties });
      assert.ok(edits);
      for (const { span } of edits) assert.match(text.slice(span.start, span.end), /^( ?(\[ ?\]|null|~))?$/);
      const after = applyEdits(text, edits);
      const cases = [...listAt(root.value, "cases"), { name, properties }];
      // Nothing can follow such a block.
      if (/\|\+?\s+# text$/.test(text)) cases.unshift(cases.pop()!);
      assert.deepEqual(rootOf(after).value, { ...root.value, cases });
      assert.doesNotMatch(after, text.includes("\r\n") ? /(?<!\r)\n/ : /\r/);
    });
    fc.assert(property, { seed: 7, numRuns: 800 });
  });
});

const blockItems = fc.constantFrom(
  ["name: a"],
  ["name: b # why", "properties: {a: [1, 2]}", "# expect: {}"],
  ["{name: c}"],
  ["name: d", "text: |", "  # text"],
  ["name: e", "text: |+", "  # text", "", ""],
  ["name: f", "text: >-", "  folded", "", "  text"],
  ["name: 'g", "  h'"],
  ["name: i", "list:", "- 1", "-"],
  ["<<: *base", "name: j"],
  ["name: k", "properties: *base"],
  ["*base"],
);

const blockLists = fc
  .tuple(
    fc.array(blockItems, { minLength: 1, maxLength: 3 }),
    fc.constantFrom("- ", "  - ", "    - ", "  -   "),
    fc.constantFrom([], [""], ["# note"]),
  )
  .map(([items, dash, between]) => [
    "cases:",
    ...items.flatMap((lines) => [
      ...between,
      ...lines.map((line, index) => (index === 0 ? dash + line : line && " ".repeat(dash.length) + line)),
    ]),
  ]);

const otherLists = fc.constantFrom(
  [],
  ["cases:"],
  ["cases: # soon", "  # - name: a"],
  ["cases: null"],
  ["'cases' : ~"],
  ["cases: [] # none"],
  ["cases: [ ]"],
  ["cases:", "  []"],
  ["cases: [", "  # none,", "  ]"],
  ["cases: [{name: a}, *base]"],
  ["cases: [{name: 'a]'},] # ]"],
  ["cases: [", "  {name: a}, # one", "  {name: b} # two,", "  ]"],
  ["cases: [", "  {name: a}, # one", "  ]"],
);

const files = fc
  .tuple(
    fc.constantFrom("", "\ufeff"),
    fc.constantFrom([], ["# Cases", ""], ["---"]),
    fc.oneof(blockLists, otherLists),
    fc.constantFrom(
      [],
      [""],
      ["", "", ""],
      ["# The end", ""],
      ["definition: web", ""],
      ["...", ""],
      ["---", ""],
    ),
    fc.constantFrom("\n", "\r\n"),
  )
  .map(
    ([mark, head, list, tail, lineBreak]) =>
      mark + [...head, "base: &base {name: z}", ...list, ...tail].join(lineBreak),
  );
