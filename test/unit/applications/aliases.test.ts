import assert from "node:assert/strict";
import { fixableAt } from "../../../server/src/features/code-actions";
import { diagnoseFile } from "../../../server/src/features/diagnostics";
import { projectOf } from "../../support/core";
import { application } from "../../support/sources";
import { checkFixed, definitions, withProperties, withSteps } from "./support";

/** The fault has a fix while `*x` is written out as `value`, and none as an alias. */
async function checkWithheld(spec: string, value: string, code: string) {
  async function fixCounts(text: string) {
    const { core, file } = projectOf({ ...definitions, "app.yaml": application(text) });
    const found = (await diagnoseFile(core, file)).filter((each) => each.code === code);
    assert.equal(found.length, 1);
    const early = fixableAt(file, found[0].location.span, core.environment);
    return [found[0].fixes?.length ?? 0, early.filter((each) => each.code === code).length];
  }
  assert.notEqual((await fixCounts(spec.replace("*x", value)))[0], 0);
  assert.deepEqual(await fixCounts(spec), [0, 0]);
}

const components = (...each: string[]) => `\n  components: [${each.map((one) => `{${one}}`).join(", ")}]`;
const web = (name: string, more = "") => `name: ${name}, type: web, properties: {image: shop${more}}`;

suite("no fix changes an anchor that has another use", () => {
  test("a policy's name", () =>
    checkWithheld(
      `${components(web("&x prodd"))}
  policies: [{name: prod, type: topology, properties: {clusters: [local]}}]
  workflow: {steps: [{name: go, type: deploy, properties: {policies: [*x]}}]}`,
      "prodd",
      "unknown-policy",
    ));
  test("a component's name", () =>
    checkWithheld(
      components(web("store", ", mount: &x stroe"), `${web("b")}, dependsOn: [*x]`),
      "stroe",
      "unknown-name",
    ));
  test("a type", () => checkWithheld(components("name: &x wbe, type: *x"), "wbe", "unknown-type"));
  test("the pattern of an override", () =>
    checkWithheld(
      `${components(web("&x api"), web("api-2"))}
  policies: [{name: o, type: override, properties: {components: [{name: *x}]}}]`,
      "api",
      "broad-override",
    ));
  test("a number that one place wants quoted", () =>
    checkWithheld(components(web("a", ", cpu: &x 2, replicas: *x")), "2", "invalid-property"));
  test("a timeout", () =>
    checkWithheld(
      withSteps(" \n      - {name: &x 1d, type: suspend, timeout: *x}"),
      "1d",
      "invalid-timeout",
    ));
  test("a key that another type takes, through a merge", () =>
    checkWithheld(
      components(
        "name: a, type: web, properties: {image: a}, traits: [{type: service, properties: &x {port: 80}}]",
        web("b", ", <<: *x"),
      ),
      "{port: 80}",
      "unknown-property",
    ));
  test("a map that lacks a property for one type", () =>
    checkWithheld(
      `
  components:
    - name: a
      type: web
      properties: &x
        image: shop
      traits: [{type: auto, properties: *x}]`,
      "{image: shop}",
      "missing-property",
    ));
});

suite("an anchor is fixed", () => {
  test("if all its uses are alike", () =>
    checkFixed(components(web("a", ", pull: &x Nevre"), web("b", ", pull: *x")), "pull: &x Never"));
  test("by a line below it", () =>
    checkFixed(
      withProperties("\n        cpu: &x '1'") + "\n      traits: [{type: auto, properties: {owner: *x}}]",
      "cpu: &x '1'\n        image:",
    ));
});
