import assert from "node:assert/strict";
import { checkDiagnostics, projectOf } from "../../support/core";
import { check, checkFixed } from "./support";

suite("one slip in YAML is one error, where it is", () => {
  const dashless = `
  components:
      name: a
    # ^^^^^^^ error syntax-error: lacks its \`- \`
      type: web
      properties: {image: a}
    - {name: b, type: web, properties: {image: b}}`;

  test("the dash of a first item", () => check(dashless));

  test("which a fix adds", () => checkFixed(dashless.replace(/.*# \^.*\n/, ""), "\n    - name: a\n"));

  test("but an item that is out of line is not taken for a second one", () =>
    check(`
  components:
    - name: a
      properties:
        image: a
      - name: b
    # ^^^^^^^^^ error syntax-error: not indented like
        type: web`));

  test("a quote in brackets", () =>
    check(`
  components:
    - {name: a, type: web, properties: {image: "a}}
    #                                          ^ error syntax-error: never closed
    - {name: b, type: web, properties: {image: "b""}}
    #                                             ^ error syntax-error: one too many`));
});

suite("a slip in the header does not turn checking off", () => {
  const body = "metadata: {name: a}\nspec:\n  components: []";
  const errorsOf = (name: string, text: string) =>
    projectOf({ [name]: text }).file.problems.map(({ message }) => message);

  test("of a resource", () => {
    for (const header of ["", "apiVersion: oam.dev/v1beta1\n", "apiversion: core.oam.dev/v1beta1\n"])
      assert.match(errorsOf("a.yaml", `${header}kind: Application\n${body}`).join(), /needs apiVersion/);
    assert.match(errorsOf("a.yaml", `apiVersion: core.oam.dev/v1beta1\n${body}`).join(), /needs a kind/);
  });

  test("of a definition in CUE", () =>
    assert.match(errorsOf("a.cue", 'a: tye: "trait"\ntemplate: {}').join(), /named type/));

  test("but another product's Application is left alone", () =>
    checkDiagnostics({ "a.yaml": `apiVersion: example.com/v1\nkind: Application\n${body}` }));
});
