import assert from "node:assert/strict";
import { constraintTexts, typeText } from "../../../server/src/cue/shapes/describe";
import { Shapes } from "../../../server/src/cue/shapes/infer";
import { memberOf, membersOf } from "../../../server/src/cue/shapes/members";
import { defaultOf, isConditional, isRequired } from "../../../server/src/cue/shapes/shape";
import { parseCue } from "../../../server/src/cue/syntax/parser";

/** Checks the shape of the field `x`: its type, default, constraints and fields. `~` marks a conditional one. */
function checkShape(text: string, expected: string) {
  const shapes = new Shapes(text, parseCue(text));
  const shape = memberOf(shapes.of(shapes.file), "x")?.shape ?? [];
  const fallback = defaultOf(shape);
  const fields = membersOf(shape).map(
    (each) => each.name + (isRequired(each) ? "" : "?") + (isConditional(each) ? "~" : ""),
  );
  const parts = [typeText(shape), ...(fallback ? ["=", fallback] : []), ...constraintTexts(shape), ...fields];
  assert.equal(parts.join(" "), expected);
}

const lines = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => line(index)).join("\n");

suite("CUE scopes", () => {
  test("the innermost field wins", () => checkShape("a: int, b: {a: string, c: a}, x: b.c", "string"));
  test("a quoted label is not in scope", () => checkShape('a: int, b: {"a": string, c: a}, x: b.c', "int"));
  test("a field alias", () => checkShape('A="a-b": int, x: A', "int"));
  test("a label alias", () => checkShape("a: [N=string]: name: N, x: a.b.name", "string"));
  test("a value alias", () => checkShape("a: V={b: int, c: V.b}, x: a.c", "int"));
  test("let", () => checkShape("x: a.b, let a = {b: bool}", "bool"));
  test("a clause sees those before it, but not itself", () =>
    checkShape("a: [...[...int]], x: [for a in a for a in a let b = a {b}]", "[...int]"));
  test("loop keys", () => checkShape("a: [string]: int, x: [for k, _ in a {k}]", "[...string]"));
  test("an import hides a predeclared name", () => checkShape('import "a/bytes"\nx: bytes', "_"));
  test("a reference means every declaration", () =>
    checkShape("a: {b: c: 1, d: b}, a: b: e: 2, x: a.d", "{...} c e"));
});

suite("CUE shapes", () => {
  test("defaults and bounds", () => checkShape("x: *1 | int & >0 & <=9", "int = 1 >0 & <=9"));
  test("a default that is computed", () => checkShape("x: *context.name | string", "string = context.name"));
  test("a default of another type", () => checkShape("x: *null | string", "null | string = null"));
  test("validators", () =>
    checkShape('x: =~"^a" & strings.MinRunes(2)', 'string =~"^a" & strings.MinRunes(2)'));
  test("sized numbers", () => checkShape("x: uint16", "uint16"));
  test("optional, required and defaulted fields", () =>
    checkShape("x: {a?: int, b!: int, c: *1 | int}", "{...} a? b c?"));
  test("definitions and embeddings", () =>
    checkShape("#A: {a: 1}, #B: {#A, b: 2}, x: #B & {c: 3}", "#B b a c"));
  test("alternatives", () => checkShape("#A: a: 1, x: #A | close({b: 2})", "#A | {...} a b"));
  test("unification drops alternatives", () => checkShape("x: (int | string) & string", "string"));
  test("repeated fields", () => checkShape("x: a?: int, x: {a: 1, b: 2}", "{...} a b"));
  test("conditional fields", () => checkShape("x: {a: bool, if a {b: 1}}, if c {x: d: 1}", "{...} a b~ d~"));
  test("conditional declarations are alternatives", () =>
    checkShape("if a {x: int}, if b {x: string}", "int | string"));
  test("a conditional value leaves the default", () => checkShape("x: *1 | int, if a {x: 2}", "int = 1"));
  test("lists", () => checkShape("x: [...[...int | string]]", "[...[...(int | string)]]"));
  test("patterns", () => checkShape("x: [string]: string | null", "{[string]: string | null}"));
  test("a pattern holds for named fields", () =>
    checkShape("a: {[string]: b: 1, c: d: 2}, x: a.c", "{...} d b"));
  test("indexes", () => checkShape('a: "b-c": [...{[string]: int}], x: a["b-c"][1:][0][key]', "int"));
  test("operators", () => checkShape('a: int, x: a + 1 | a > 1 | "\\(a)"', "int | bool | string"));

  test("a cycle of references", () => checkShape("x: a, a: b, b: x", "_"));
  test("a struct that embeds itself", () => checkShape("x: {x, a: 1}", "{...} a"));
  test("a recursive list", () => checkShape("x: [...x]", "[...[...[...]]]"));
  test("a recursive definition", () => checkShape("#T: {a?: #T, b: 1}, x: #T.a.a.a", "#T a? b"));
  test("a very long chain of references", () =>
    checkShape(`x: a0\n${lines(5000, (n) => `a${n}: a${n + 1}`)}`, "_"));
  test("alternatives that multiply", () =>
    checkShape(
      `x: a0\n${lines(20, (n) => `a${n}: (a${n + 1} | {a: 1}) & (a${n + 1} | {a: 2})`)}\na20: a: int`,
      "{...} a",
    ));
});
