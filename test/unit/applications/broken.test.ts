import assert from "node:assert/strict";
import { application } from "../../support/sources";
import { problemsOf } from "./support";

const component = (name: string, properties: string) =>
  `\n    - name: ${name}\n      type: web\n      properties:\n        ${properties}`;
const misspelt = component("a", "image: x\n        cpuu: z");
const steps = (rest: string) =>
  `\n  workflow:\n    steps:\n      - name: first\n        type: suspend\n${rest}`;
const misindented = "     - name: last\n        type: suspend";

/** Each finding as its code and its text, with just one for the syntax. */
async function check(components: string, expected: string[], lineBreak = "\n") {
  const text = application(`\n  components:${components}`).replaceAll("\n", lineBreak);
  const { problems } = await problemsOf(text);
  assert.ok(problems.some(({ code }) => code === "syntax-error"));
  const others = problems.filter(({ code }) => code !== "syntax-error");
  assert.deepEqual(
    others.map(({ code, location: { span } }) => `${code} ${text.slice(span.start, span.end)}`),
    expected,
  );
}

suite("an Application with broken YAML", () => {
  const typo = ["unknown-property cpuu"];
  test("keeps the findings above a misindented step", () => check(misspelt + steps(misindented), typo));
  test("with CRLF", () => check(misspelt + steps(misindented), typo, "\r\n"));
  test("and those below a broken component", () => check(component("b", 'image: "x') + misspelt, typo));
  test("and between two", () =>
    check(component("b", "image: x\n       cpu: y") + misspelt + component("c", "image: [x"), typo));
  test("a missing property is still missed", () =>
    check(component("a", "cpu: '1'") + steps(misindented), ["missing-property properties"]));

  test("but not one on the misindented line", () => check(component("a", "cpu: '1'\n       image: x"), []));
  test("or one that the broken step may supply", () =>
    check(
      component("a", "cpu: '1'") +
        steps(
          "     - type: apply-component\n        properties: {component: a}\n        inputs: [{from: x, parameterKey: image}]",
        ),
      [],
    ));
  test("a broken component can be depended on", () =>
    check(component("a", "image: x\n      dependsOn: [b]") + component("b", 'image: "x'), []));
  test("nothing follows from the loss of every component", () => check(component("b", 'image: "x'), []));
  test("or of an anchor", () =>
    check(component("a", '<<: &p {image: x}\n        cpu: "1') + component("b", "<<: *p"), []));
});
