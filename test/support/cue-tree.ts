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

const gap = fc.constantFrom("", "", " ", "\n");
const joined = (item: fc.Arbitrary<string>, ...commas: string[]) =>
  fc
    .tuple(gap, fc.array(fc.tuple(item, fc.constantFrom(...commas)), { maxLength: 3 }), gap)
    .map(([lead, items, end]) => lead + items.flat().slice(0, -1).join("") + end);
const spelt = (...parts: (string | fc.Arbitrary<string>)[]) =>
  fc
    .tuple(...parts.map((part) => (typeof part === "string" ? fc.constant(part) : part)))
    .map((all) => all.join(""));

/** A struct of nearly always sound syntax, in any layout. */
export const { struct: soundStruct } = fc.letrec<Record<"struct" | "decl" | "value", string>>((tie) => {
  const [struct, value] = [tie("struct"), tie("value")];
  const label = fc.constantFrom("a", "b?", "c!", "_d", "#E", '"f-g"', "(a)", "[string]", '"\\(a)"', "if");
  const clause = fc.oneof(spelt("if ", value, " "), spelt("for k, v in ", value, " "));
  const operator = fc.constantFrom("&", "|", "+", "-", "*", "/", "<", ">=", "==", "=~", "&&");
  return {
    struct: spelt("{", joined(tie("decl"), ",", ", ", "\n", "\n\n", ",\n"), "}"),
    decl: fc.oneof(
      { arbitrary: spelt(fc.constantFrom("", "", "\n// doc\n"), label, ":", gap, value), weight: 4 },
      spelt(label, ": ", label, ": ", value, fc.constantFrom("", " @x(1)")),
      spelt(clause, struct),
      fc.oneof(value, fc.constant("..."), spelt("let z = ", value)),
    ),
    value: fc.oneof(
      { maxDepth: 3, depthIdentifier: "value" },
      fc.constantFrom("a", "1", "0.5", '"s"', "null", "_", "_|_", "string", "a.b", '"x\\(a)"', "-1"),
      struct,
      spelt("[", joined(fc.oneof(value, spelt(clause, struct)), ",", ",\n"), "]"),
      spelt("[...", value, "]"),
      spelt(value, " ", operator, gap, value),
      spelt(fc.constantFrom("*", "!", ">", "-", "=~"), value),
      spelt("(", gap, value, ")"),
      spelt("f(", joined(value, ",", ",\n"), ")"),
      spelt("a[", value, "]"),
    ),
  };
});
