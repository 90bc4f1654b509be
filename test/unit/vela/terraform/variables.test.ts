import assert from "node:assert/strict";
import { readVariables } from "../../../../server/src/vela/terraform/variables";

suite("Terraform variables", () => {
  test("have a name, a type, a description and a place", () => {
    const hcl = `locals { a = f(x) }
variable "zones" {
  type        = object({ names = list(string) })
  description = "Zones (all) of x[0]"
}`;
    const start = hcl.indexOf('"zones"');
    assert.deepEqual(readVariables(hcl).variables, [
      {
        name: "zones",
        type: "object({ names = list(string) })",
        description: "Zones (all) of x[0]",
        default: undefined,
        required: true,
        span: { start, end: start + 7 },
      },
    ]);
  });

  const defaults = {
    "[-2.5, 1e3, true, null]": [-2.5, 1000, true, null],
    '{ a = 1, "b c": {}, if = 2, é = 3 }': { a: 1, "b c": {}, if: 2, é: 3 },
    '"\\u00e9\\n$${x} ${1 + 1}"': "é\n${x} 2",
    '"${60 * (1 + 2)}"': 180,
    '1 > 2 ? "a" : "b"': "b",
    "<<END\n  a\\n\nEND": "  a\\n\n",
    "<<-END\n  a\n\n    b\n  END": "a\n\n  b\n",
  };
  for (const [text, value] of Object.entries(defaults)) {
    test(`take the default ${JSON.stringify(text)}`, () => {
      const { variables, syntaxErrors } = readVariables(`variable a {\n  default = ${text}\n}`);
      assert.deepEqual(syntaxErrors, []);
      assert.deepEqual(variables[0].default, value);
    });
  }

  for (const text of ["f(x, y...)", "a.b[0][*].c", "x.if", "[for x in [1]: f(x) if (x)]", '"${f(x)}[0]"']) {
    test(`may stand beside ${text}`, () =>
      assert.deepEqual(readVariables(`locals {\n a = {\n  b = ${text}\n  (c) = 1\n }\n}`).syntaxErrors, []));
  }

  const errors = {
    "variable a {\n  default =\n}": "=",
    "variable a {\n  default = [1 2]\n}": "2",
    'variable a {\n  default = "x\n}\nvariable "b" {}': '"',
    'variable a {\n  default = "\\d"\n}': "\\d",
    "variable a {\n  defa\n  type = bool\n}": "defa",
    "variable a {\n  type = bool\n  type = bool\n}": "type",
    "variable a {\n  type = bool }": "}",
    "variable a {\n  type = bool\n": "{",
    "a = f(1) b = 2": "b",
  };
  for (const [hcl, place] of Object.entries(errors)) {
    test(`give one error for ${JSON.stringify(hcl)}`, () =>
      assert.deepEqual(
        readVariables(hcl).syntaxErrors.map(({ span }) => hcl.slice(span.start, span.end)),
        [place],
      ));
  }

  test("survive extreme nesting", () =>
    assert.match(readVariables(`a = ${"[".repeat(50_000)}`).syntaxErrors[0].message, /nested too deeply/));
});
