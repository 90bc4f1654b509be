import assert from "node:assert/strict";
import { nodeAt } from "../../../server/src/yaml/navigate";
import { readYaml } from "../../../server/src/yaml/read";
import { rootOf, textAt } from "./support";

function contentOf(text: string) {
  const node = nodeAt(rootOf(text), "a");
  assert.ok(node?.kind === "scalar");
  assert.equal(node.content().text, node.value);
  return node.content();
}

/** `$0` marks one position, in the file and in the string. */
function checkCursor(file: string, string: string) {
  const content = contentOf(file.replace("$0", ""));
  assert.equal(content.text, string.replace("$0", ""));
  assert.equal(content.fromFile(file.indexOf("$0")), string.indexOf("$0"));
  assert.equal(content.toFile(string.indexOf("$0")), file.indexOf("$0"));
}

suite("the content of a YAML scalar", () => {
  const cases = {
    "a literal block": ["a: | # note\n  x\n    $0z\nb: 1", "x\n  $0z\n"],
    "a stripped block": ["a: |-\n  x\n  $0z\n\n", "x\n$0z"],
    "a kept block": ["a: |+\n  $0x\n\nb: 1", "$0x\n\n"],
    "an indentation indicator": ["a: |1\n   $0x\n z\n", "  $0x\nz\n"],
    "a folded block": ["a: >\n  p\n  q\n\n  r\n   s\n  $0t\n", "p q\nr\n s\n$0t\n"],
    "a block at the very end": ["a: |\n  x$0", "x$0"],
    "a half-typed line": ["a: |\n  x: parameter.$0\n  z\n", "x: parameter.$0\nz\n"],
    "a half-typed line before CRLF": ["a: |\r\n  x.$0\r\n  z\r\n", "x.$0\nz\n"],
    "an empty line": ["a: |\n  x\n$0\n  z\n", "x\n$0\nz\n"],
    "an indented blank line": ["a: |\n  x\n    $0\n  z\n", "x\n  $0\nz\n"],
    "a blank last line": ["a: |\n  x\n  $0\nb: 1", "x\n$0"],
    "a block with no text yet": ["a: |\n  $0\nb: 1", "$0"],
    escapes: ['a: "\\u00e9\\n\\"\\\n   $0x"', 'é\n"$0x'],
    "single quotes": ["a: 'it''s \n\n  $0x'", "it's\n$0x"],
    "plain lines": ["a: p\n  q\n\n  $0r", "p q\n$0r"],
  };
  for (const [name, [file, string]] of Object.entries(cases)) {
    test(`maps ${name}`, () => checkCursor(file, string));
  }

  test("maps YAML inside a YAML string to the file", () => {
    const text = "a: |\n  b:\n    c: |\n      inner\n";
    const node = nodeAt(readYaml(contentOf(text))[0].root, "b", "c");
    assert.ok(node?.kind === "scalar");
    assert.equal(textAt(text, node.content().locate({ start: 0, end: 5 })), "inner");
  });
});
