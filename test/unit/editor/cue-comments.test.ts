import assert from "node:assert/strict";
import { toggleCueComments } from "../../../client/src/authoring/cue-comments";

/** Toggles the lines that start with `>`, and gives them as they are afterwards. */
function check(marked: string, expected: string | undefined) {
  const all = marked.split("\n");
  const isSelected = (line: string) => line.startsWith(">");
  const [first, last] = [all.findIndex(isSelected), all.findLastIndex(isSelected)];
  const lines = all.map((line) => line.replace(/^>/, ""));
  const edits = toggleCueComments(lines, first, last);
  for (const { line, start, end, text } of edits ?? [])
    lines[line] = lines[line].slice(0, start) + text + lines[line].slice(end);
  assert.equal(edits && lines.slice(first, last + 1).join("\n"), expected);
}

suite("comments in the CUE of a YAML file", () => {
  test("are added in one column", () =>
    check("template: |\n>  a: {\n>\n>  \t// b\n>  }", "  // a: {\n\n  // \t// b\n  // }"));
  test("are removed", () => check("details: |-\n  a: {\n>    // b: 1\n>    //c: 1", "    b: 1\n    c: 1"));
  test("start on a blank line", () => {
    check("template: |\n  a: 1\n>\n  b: 1", "  // ");
    check("template: |\n  a: 1\n>  ", "  // ");
  });
  test("leave YAML to the editor", () => {
    check(">template: |\n>  a: 1", undefined);
    check("template: |\n>  a: 1\n>status:", undefined);
    check("template: |\n  a: 1\n>\nstatus:", undefined);
    check("template: |\n  a: 1\nnotes: |\n>  b", undefined);
    check("template:\n>  a: 1", undefined);
  });
});
