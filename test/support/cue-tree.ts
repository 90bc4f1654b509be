import assert from "node:assert/strict";
import fc from "fast-check";
import type { Node } from "../../server/src/cue/syntax/ast";
import { parseCue } from "../../server/src/cue/syntax/parser";
import { children } from "../../server/src/cue/syntax/tree";

/** Checks what holds for any text: nodes lie in order, each within its parent, and errors within the text. */
export function checkWellFormed(text: string) {
  const file = parseCue(text);
  const check = (node: Node) => {
    let offset = node.start;
    for (const child of children(node)) {
      if (child.start < offset) assert.fail(`A ${child.kind} starts too early in its ${node.kind}.`);
      check(child);
      offset = child.end;
    }
    if (offset > node.end) assert.fail(`A ${node.kind} ends before its content.`);
  };
  check(file);
  for (const { start, end } of file.errors) assert.ok(0 <= start && start <= end && end <= text.length);
  return file;
}

// prettier-ignore
export const fragments = fc.constantFrom(
  "{", "}", "[", "]", "(", ")", '"', "'", '"""\n', "#", "\\", "\\(", "\n", "\n\t", "\r\n", " ", ":", ": ", ",", ".",
  "...", "?", "!", "=", "|", "&", "*", "-", "@", "@a(", "//", "if ", "for ", " in ", "let ", "import ", "package ",
  "a", "parameter", "1", "_|_", "😀",
);

/** The text with a few pieces cut out or typed in. */
export function mutationsOf(text: string) {
  const edit = fc.tuple(fc.nat(text.length), fc.nat(12), fc.oneof(fragments, fc.constant("")));
  return fc
    .array(edit, { minLength: 1, maxLength: 4 })
    .map((edits) =>
      edits.reduce((all, [at, cut, typed]) => all.slice(0, at) + typed + all.slice(at + cut), text),
    );
}
