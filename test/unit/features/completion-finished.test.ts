import {
  checkCompletion,
  checkOffered,
  definition,
  properties,
  yamlDefinition,
} from "../../support/language";

suite("completion after a finished word", () => {
  for (const value of ["*80 | int", "string", "[...string", "*true | bool", "false", "null", "float"])
    test(`nothing after ${value}`, () => checkCompletion(definition(`parameter: a: ${value}$0`), []));
  test("nothing though a longer name is in scope", () =>
    checkCompletion(definition("interval: 1\na: int$0"), []));
  test("nothing in a YAML block", () =>
    checkCompletion(yamlDefinition("schematic:\n  cue:\n    template: |\n      a: *80 | int$0"), []));
  test("nothing after a property's value", () =>
    checkCompletion(properties("debug: true$0"), [], definition("parameter: debug: bool")));
  test("an expected field that starts with it", () =>
    checkCompletion(definition('output: {\napiVersion: "v1"\nkind: "Secret"\nstring$0\n}'), ["stringData"]));
  test("all before it is finished", () => checkOffered(definition("a: in$0"), ["int"]));
  test("all once it goes on", () => checkOffered(definition("a: strings$0"), ["strings"]));
  test("a member is no type", () =>
    checkCompletion(definition("parameter: interval: 1\na: parameter.int$0"), ["interval"]));
});
