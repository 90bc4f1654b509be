import assert from "node:assert/strict";
import fc from "fast-check";
import type { Decl, Node } from "../../../server/src/cue/syntax/ast";
import { parseCue } from "../../../server/src/cue/syntax/parser";
import { tokenize } from "../../../server/src/cue/syntax/scanner";
import { children, fieldsNamed, labelName, pathTo } from "../../../server/src/cue/syntax/tree";
import { checkWellFormed, fragments, mutationsOf } from "../../support/cue-tree";

function checkTree(text: string, expected: string) {
  const show = (node: Node): string => {
    const below = children(node);
    if (below.length === 0) return text.slice(node.start, node.end);
    const head = "operator" in node ? node.operator : node.kind + (("marker" in node && node.marker) || "");
    return `(${head} ${below.map(show).join(" ")})`;
  };
  const file = checkWellFormed(text);
  assert.deepEqual(file.errors, []);
  assert.equal(file.decls.map(show).join(" "), expected);
}

/** Checks that a broken text keeps its fields in their places, and has errors on just the given lines. */
function checkRecovery(text: string, outline: string, errorLines: number[]) {
  const show = (decls: readonly Decl[]): string[] =>
    decls.flatMap((decl) => {
      if (decl.kind === "comprehension") return `if{${show(decl.body.decls).join(" ")}}`;
      if (decl.kind !== "field") return [];
      const body = decl.value.kind === "struct" ? `{${show(decl.value.decls).join(" ")}}` : "";
      return labelName(decl.label) + body;
    });
  const file = checkWellFormed(text);
  assert.equal(show(file.decls).join(" "), outline);
  assert.deepEqual(
    file.errors.map((error) => text.slice(0, error.start).split("\n").length),
    errorLines,
  );
}

suite("CUE parser", () => {
  test("binds operators by precedence, to the left", () =>
    checkTree(
      "*a | b & c || d && e == f + g * -h - i",
      "(embedding (| (* a) (& b (|| c (&& d (== e (- (+ f (* g (- h))) i)))))))",
    ));
  test("reads the word operators of older CUE", () => checkTree("a: b div 2", "(field a (div b 2))"));
  test("reads a chain as nested structs", () => checkTree("a?: b!: 1", "(field? a (struct (field! b 1)))"));
  test("reads patterns, aliases and computed labels", () =>
    checkTree(
      'X=[N=string]: (k): "a\\(b)": V={}',
      "(field X (list (alias N string)) (struct (field (parenthesised k) (struct (field (interpolation b) (alias V {}))))))",
    ));
  test("takes keywords as labels", () =>
    checkTree(
      "if: 1, for?: 2, let!: 3, null: a.if, import: 4, package: 5",
      "(field if 1) (field? for 2) (field! let 3) (field null (selector a if)) (field import 4) (field package 5)",
    ));
  test("reads selectors, indexes, slices and calls", () =>
    checkTree('a."b"[0][1:](c,\n d)', '(embedding (call (slice (index (selector a "b") 0) 1) c d))'));
  test("reads clauses across lines", () =>
    checkTree(
      "for k, v in a\nlet b = v\nif !b {c: 1}",
      "(comprehension (for k v a) (let b v) (if (! b)) (struct (field c 1)))",
    ));
  test("reads lists", () =>
    checkTree(
      "[1,\nif a {2}\n...int]",
      "(embedding (list 1 (comprehension (if a) (struct (embedding 2))) (ellipsis int)))",
    ));
  test("wants a comma before a comprehension, and nothing after a list's ellipsis", () => {
    checkRecovery("a: [1\n\tif b {2}]\nc: 1", "a c", [1]);
    checkRecovery("a: [..., string]\nc: 1", "a c", [1]);
  });
  test("reads the preamble", () =>
    checkTree(
      '\uFEFF@x()\npackage p\nimport "a"\nimport (\n\tb "c"\n)',
      '@x() (package p) (import (importSpec "a")) (import (importSpec b "c"))',
    ));
  test("reads attributes with brackets in strings", () =>
    checkTree('a: 1 @b(c=")",(d))', '(field a 1 @b(c=")",(d)))'));
  test("reads strings within interpolations", () =>
    checkTree('#"\\(no)\\#(f("\\(a)"))"#', "(embedding (interpolation (call f (interpolation a))))"));
  test("continues a line that ends in an operator or a dot", () =>
    checkTree("a: b.\n\tc |\n\td\n[e]", "(field a (| (selector b c) d)) (embedding (list e))"));
  test("ignores indentation while brackets balance", () =>
    checkTree("\ta: {\nb: 1\n\t\t\t}", "(field a (struct (field b 1)))"));
  test("overlooks what CUE overlooks", () => {
    checkTree("a?\nb: {c!}", "(embedding a) (field b (struct (embedding c)))");
    checkTree("for k\nv in a {}", "(comprehension (for k v a) {})");
  });

  test("tells kinds of numbers apart", () => {
    const kinds = tokenize("1_000 0xE 1.5Gi 1. .5 1e3 _|_").map((token) => token.kind);
    assert.deepEqual(kinds, ["int", "int", "int", "float", "float", "float", "bottom"]);
  });

  test("gives a field the comments directly above it", () => {
    const { decls } = parseCue("// far\r\n\r\n// one\r\n// two\r\na: 1 // beside\r\nb: 2");
    const doc = (name: string) => fieldsNamed(decls, name)[0]?.doc.map((comment) => comment.text);
    assert.deepEqual([doc("a"), doc("b")], [[" one", " two"], []]);
  });

  test("finds the empty name after a dot", () => {
    const kinds = pathTo(parseCue("a: b.\nc: 1"), 5).map((node) => node.kind);
    assert.deepEqual(kinds, ["file", "field", "selector", "identifier"]);
  });
});

suite("CUE parser on broken text", () => {
  test("a bare dot leaves the next label alone", () =>
    checkRecovery('a: p.\nb: p.\n"c"?: 1', "a b c", [1, 2]));
  test("a bare dot leaves the next clause alone", () =>
    checkRecovery("a: p.\nif b {\n\tc: 1\n}", "a if{c}", [1]));
  test("an import that is still to be written", () => checkRecovery("import\na: 1", "a", [1]));
  test("a comparison that CUE takes for an arrow", () => checkRecovery("a: b<-1\nc: b< -1", "a c", [1]));
  test("an operator without operand", () => checkRecovery("a: 1 +\nb: 2", "a b", [1]));
  test("a missing closing brace", () =>
    checkRecovery("a: {\n\tb: {\n\t\tc: 1\n\td: 2\n}\ne: 3", "a{b{c} d} e", [2]));
  test("a missing opening brace", () =>
    checkRecovery("a: {\n\tb:\n\t\tc: 1\n\t\td: 1\n\t}\n\te: 2\n}", "a{b{c d} e}", [2]));
  test("a condition cut short", () =>
    checkRecovery("a: {\n\tif p.\n\t\tb: 1\n\t}\n\tc: 2\n}", "a{if{b} c}", [2]));
  test("a condition without a body", () => checkRecovery("if p.\nif b {\n\tc: 1\n}", "if{} if{c}", [1]));
  test("a brace too many", () => checkRecovery("a: {\n\tb: 1\n\t}\n\tc: 2\n}", "a{b c}", [3]));
  test("a doubled brace", () => checkRecovery("a: {\n\tb: {\n\t}}\n\tc: 2\n}\nd: 3", "a{b{} c} d", [3]));
  test("an unclosed list", () => checkRecovery("a: {\n\tb: [1,\n\tc: 2\n}\nd: 3", "a{b c} d", [2]));
  test("an unclosed call", () => checkRecovery("a: {\n\tb: f(p.\n\tc: 2\n}", "a{b c}", [2]));
  test("an unclosed string", () => checkRecovery('a: "x\nb: "y"', "a b", [1]));
  test("an unclosed interpolation", () => checkRecovery('a: "x\\(p.\nb: "y"', "a b", [1]));
  for (const quotes of ['"', '"""'])
    test(`an open ${quotes} is blamed, and not the bracket that it swallows`, () => {
      const { errors } = parseCue(`a: [${quotes}\nb: 1\n`);
      assert.deepEqual(
        errors.map(({ message }) => message),
        [`This string has no closing ${quotes}.`],
      );
    });
  test("an unclosed multi-line string", () => checkRecovery('a: """\n\tx\nb: """\n\ty\n\t"""', "a b", [1]));
  test("an unclosed attribute", () => checkRecovery("a: 1 @b(\nc: f(2)", "a c", [1]));
  test("a list needs its commas", () => checkRecovery("a: [\n\t1\n\t2\n]", "a", [2]));
  test("an alias of older CUE", () => checkRecovery("a = 1\nb: a", "b", [1]));

  for (const piece of [
    "{",
    "[",
    "(",
    "-",
    "a: ",
    "a|",
    "a.",
    "a[0]",
    "f(",
    '"\\(',
    "if a {",
    "[...",
    "(a+a+a+a+",
  ]) {
    test(`survives ${piece} repeated`, () =>
      assert.ok(checkWellFormed(piece.repeat(20_000)).errors.length > 0));
  }

  test("bounds chains that stand on chains", () => {
    const text = "(".repeat(50) + "a" + `${".b".repeat(900)})`.repeat(50);
    assert.match(checkWellFormed(text).errors[0]?.message ?? "", /too long/);
  });

  const sample = `import "list"
#A: {b?: [...int] @c(d), [X=string]: *"e\\(X)" | null}
for k, v in f if v.g != _|_ {
\tlet h = list.Concat([v[1:], [1.5]])
\t(k): """
\t\ti \\(h[0])
\t\t"""
}
`;
  test("every prefix gives a tree", () => {
    for (let end = 0; end <= sample.length; end++) checkWellFormed(sample.slice(0, end));
  });

  test("every mutation, and any jumble, gives a tree", () => {
    const jumbles = fc.array(fragments, { size: "medium" }).map((pieces) => pieces.join(""));
    const texts = fc.oneof(mutationsOf(sample), jumbles);
    fc.assert(
      fc.property(texts, (text) => void checkWellFormed(text)),
      { seed: 1, numRuns: 10_000 },
    );
  });
});
