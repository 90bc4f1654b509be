import { checkSignature, definition, yamlDefinition } from "../../support/language";

suite("signature help", () => {
  const check = (template: string, expected?: string) =>
    checkSignature(`import "strings"\n${definition(template)}`, expected);
  const onFirst = "strings.Join(«elems: [...string]», sep: string): string";
  const onSecond = "strings.Join(elems: [...string], «sep: string»): string";

  test("on the first argument", () => check("a: strings.Join($0)", onFirst));
  test("after a comma", () => check('a: strings.Join(["b", "c"], $0)', onSecond));
  test("not counting the commas of an argument", () => check('a: strings.Join(["b", $0], "")', onFirst));
  test("in an unclosed call", () => check("a: strings.Join(b, $0\nc: 1", onSecond));
  test("of the innermost call", () => check("a: strings.Join(div(1, $0))", "div(x: int, «y: int»): int"));
  test("after an inner call", () => check("a: strings.Join(or(b)$0", onFirst));
  test("of a validator", () =>
    check("a: string & strings.MinRunes($0)", "string & strings.MinRunes(«min: int»)"));
  test("before the package is imported", () =>
    check("a: path.Base(b, $0)", "path.Base(path: string, «os?: string»): string"));
  test("in a block scalar", () =>
    checkSignature(yamlDefinition("status:\n  customStatus: |\n    message: strings.Join($0)"), onFirst));
  test("not outside the parentheses", () => {
    check("a: strings.Join(b, c)$0");
    check("a: strings.Jo$0in(b, c)");
  });
  test("not inside a struct", () => check("a: close({b: $0})"));
  test("not where a field hides the builtin", () => check("len: 1\na: len($0)"));
});
