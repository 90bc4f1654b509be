import assert from "node:assert/strict";
import { parameterChanges } from "../../../server/src/features/impact/parameters";
import { parameterOf } from "../../../server/src/vela/analysis/unit";
import { projectOf } from "../../support/core";
import { definition } from "../../support/sources";

function changes(...versions: string[]) {
  const [before, after] = versions.map((fields) => {
    const template = `#Tree: {name: string, children?: [...#Tree]}\nparameter: {\n${fields}\n}`;
    const { file, workspace } = projectOf({ "web.cue": definition("component", "web", template) });
    return parameterOf(file.definitions[0], workspace).shape;
  });
  return parameterChanges(before, after).map(({ kind, path, detail }) => `${kind} ${path}: ${detail}`);
}

suite("the changes to parameters", () => {
  const cases: [string, string, ...string[]][] = [
    ["a: int, b?: string", "a: int", "removed b: was string"],
    ["a: {b: {c: int, d: int}}", "a: {}", "removed a.b: was {...}"],
    ["a?: [...{b: int, c?: int}]", "a?: [...{b: int}]", "removed a[].c: was int"],
    ["a?: int", "a: int", "required a: could be left out"],
    ["a: *1 | int", "a: int", "required a: had the default 1"],
    ["a?: [string]: {b?: int}", "a?: [string]: {b: int}", "required a[string].b: could be left out"],
    ["a: {b?: int}", "a: {b: int}", "required a.b: could be left out"],
    ["", "a: string", "required a: new, string"],
    ["a: bool", "a: bool\nif a {b: int}", "required b: new, int, if a"],
    ["", "a: [...int], b: {c?: int}", "added a: [...int]", "added b: {...}"],
    ['a: "x" | "y"', 'a: "x"', 'narrowed a: "x" | "y" → "x"'],
    ["a: string", "a: int", "narrowed a: string → int"],
    ["a: number", "a: int", "narrowed a: number → int"],
    ["a: int", "a: uint8", "narrowed a: int → uint8"],
    ["a: int & <=10", "a: int & <10", "narrowed a: int & <=10 → int & <10"],
    ["a: string", 'a: string & =~"^x"', 'narrowed a: string → string & =~"^x"'],
    ["a: [...(int | string)]", "a: [...int]", "narrowed a[]: int | string → int"],
    ["a: int & <5", "a: int & <10", "widened a: int & <5 → int & <10"],
    ["a: 1 | 2", "a: int & >0", "widened a: 1 | 2 → int & >0"],
    ["a: int", "a?: int", "widened a: is now optional"],
    ["a: *1 | int", "a: *2 | int", "default a: 1 → 2"],
    ["a: *1 | int", "a?: *1 | int", "default a: 1 → none"],
    ["a: *true | bool", "a: *false | bool", "default a: true → false"],
    ['a: *"x y" | string', 'a: *"xy" | string', 'default a: "x y" → "xy"'],
    ['a: *["x"] | [...string]', 'a: *["y"] | [...string]', 'default a: ["x"] → ["y"]'],
    ["a: *{b: 1} | {...}", "a: *{b: 2} | {...}", "default a: {b: 1} → {b: 2}"],
    ["a: int & >0", "a: int & >=1"],
    ["a: bool", "a: true | false"],
    ["a: *[1,2] | [...int]", "// +usage=More\na: [...int] | *[1, 2]"],
    ["a: #Tree", "a: #Tree"],
  ];
  for (const [before, after, ...expected] of cases)
    test(`${before} → ${after}`.replaceAll("\n", ", "), () =>
      assert.deepEqual(changes(before, after), expected),
    );
});
