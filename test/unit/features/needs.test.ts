import assert from "node:assert/strict";
import { complete } from "../../../server/src/features/completion";
import {
  application,
  checkCompletion,
  checkHoverHas,
  checkSnippet,
  definition,
  properties,
  request,
} from "../../support/language";

const using = (parameter: string, text: string) => ({
  files: { web: definition(`parameter: ${parameter}`), open: text },
});

suite("what is said of a property that is left out", () => {
  const details = (parameter: string) =>
    complete(...request(using(parameter, properties("$0")))).map(
      ({ label, detail }) => `${label}: ${detail}`,
    );

  test("an optional field's default is not applied", () => {
    checkHoverHas(using("cpu?: *1 | int", properties("c$0pu: 2")), "Default: `1`, which is not applied");
    assert.deepEqual(details("{cpu?: *1 | int, size: *2 | int}"), ["cpu: int", "size: int = 2"]);
  });

  test("each condition's default is named", () =>
    checkHoverHas(
      definition(
        'a: parameter.$0p\nparameter: {t: string, if t == "a" {p: *80 | int}, if t == "b" {p: *443 | int}}',
      ),
      "Default: `80` or `443`",
    ));

  test("what CUE fills in is not called required", () => {
    checkHoverHas(using("cpu: value: *50 | int", properties("c$0pu: {}")), "may be left out");
    checkHoverHas(using("cpu: value: int", properties("c$0pu: {}")), "· required");
  });

  test("nor a list that is whole by itself, or only has an upper bound", () => {
    const lists = [
      '["sh", ...string]',
      '[{name: "x"}]',
      "[...int] & list.MaxItems(3)",
      "[...int] & list.MinItems(1)",
      "[int]",
    ];
    const needed = (list: string) => {
      const files = { web: `import "list"\n${definition(`parameter: a: ${list}`)}`, open: properties("$0") };
      return complete(...request({ files }))[0].detail!.endsWith("(required)");
    };
    assert.deepEqual(lists.map(needed), [false, false, false, true, true]);
  });

  test("nor is what one form does without", () =>
    assert.deepEqual(details("{name: string, a: int} | {name: string, b: int}"), [
      "name: string (required)",
      "a: int (required in one form)",
      "b: int (required in one form)",
    ]));

  test("nor what an override patches, outside its lists", () => {
    const override = (patch: string) =>
      using(
        "{image: string, env: [...{name: string}]}",
        application(
          `components: [{name: a, type: web}]\npolicies: [{name: o, type: override, properties: {components: [{name: a, properties: {${patch}}}]}}]`,
        ),
      );
    checkHoverHas(override("im$0age: a"), "optional in an override");
    checkHoverHas(override("env: [{na$0me: a}]"), "· required");
  });
});

suite("a definition with several forms", () => {
  test("offers the values of a key that one form lacks", () =>
    checkCompletion(using('{mode: "fast"} | {mode: "slow"} | {other: string}', properties("mode: $0")), [
      "fast",
      "slow",
    ]));

  const typed = (type: string) => application(`components:\n  - name: a\n    type: ${type}`);
  test("gets properties with its type, unless the preferred form needs none", () => {
    const opened = typed("web\n    properties:\n      $0");
    checkSnippet(using("{a?: int} | {b: [...int]}", typed("$0")), "web", opened);
    checkSnippet(using("*{a: int} | {b: int}", typed("$0")), "web", opened);
    checkSnippet(using("*{a?: int} | {b: int}", typed("$0")), "web", typed("web"));
  });

  test("but not in a flow map without braces", () =>
    checkSnippet(
      using("a: int", application("components: [type: $0]")),
      "web",
      application("components: [type: web]"),
    ));
});
