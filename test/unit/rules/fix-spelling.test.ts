import assert from "node:assert/strict";
import { unusedImport } from "../../../server/src/features/rules/packages/unused-import";
import { unguardedOptional } from "../../../server/src/features/rules/references/unguarded-optional";
import { unknownParameter } from "../../../server/src/features/rules/references/unknown-parameter";
import { checkFix } from "../../support/rules";

const yaml = (scalar: string) =>
  `apiVersion: core.oam.dev/v1beta1\nkind: ComponentDefinition\nmetadata: {name: a}\nspec:\n  schematic:\n    cue:\n      template: ${scalar}\n`;

suite("a fix is spelt for the scalar that holds the code", () => {
  const misspelt = 'a: parameter.appname, parameter: "app-name": string';
  const unguarded = "output: {a: parameter.a}, parameter: a?: int";

  test("quotes are escaped between double quotes", () =>
    checkFix(unknownParameter, yaml(JSON.stringify(misspelt)), String.raw`parameter[\"app-name\"]`));

  test("and stand as they are between single ones", () =>
    checkFix(unknownParameter, yaml(`'${misspelt}'`), 'parameter["app-name"]'));

  test("line breaks are escaped between double quotes", () =>
    checkFix(unguardedOptional, yaml(JSON.stringify(unguarded)), String.raw`if parameter.a != _|_ {\n`));

  test("a fix of several lines is not offered where lines fold", () =>
    assert.throws(() => checkFix(unguardedOptional, yaml(`>\n        ${unguarded}`), ""), /There is no fix/));

  test("an import is taken out of a quoted template", () =>
    checkFix(unusedImport, yaml(JSON.stringify('import "strings"\noutput: kind: "A"')), 'template: "output'));
});
