import assert from "node:assert/strict";
import { applyEdits } from "../../../server/src/base/edit";
import type { Json } from "../../../server/src/base/json";
import { insertEntry } from "../../../server/src/yaml/insert";
import type { YamlMap } from "../../../server/src/yaml/node";
import { rootOf } from "./support";

function checkInsertion(before: string, value: Json, after: string) {
  const root = rootOf(before) as YamlMap;
  const edit = insertEntry(before, root, "b", value);
  assert.ok(edit);
  assert.equal(applyEdits(before, [edit]), after);
  assert.deepEqual(rootOf(after).value, { ...root.value, b: value });
}

suite("inserting a YAML entry", () => {
  test("goes below the last entry and its comment", () =>
    checkInsertion("a: 1 # one\n", { c: 2 }, "a: 1 # one\nb:\n  c: 2\n"));

  test("does not take a byte-order mark for indentation", () =>
    checkInsertion("\ufeffa: 1\n", 2, "\ufeffa: 1\nb: 2\n"));

  for (const nothing of ["", " ", " ~", " null", " Null", " NULL"])
    test(`replaces the value of "b:${nothing}"`, () => checkInsertion(`b:${nothing}\n`, 2, "b: 2\n"));

  test("is not offered below an explicit key", () =>
    assert.equal(insertEntry("? a\n: 1\n", rootOf("? a\n: 1\n") as YamlMap, "b", 2), undefined));

  test("keeps a comment out of the value", () => checkInsertion("b: # later\n", 2, "b: 2 # later\n"));

  test("keeps a comment on the line of its key", () =>
    checkInsertion("b: ~ # later\r\na: 1\r\n", { c: 2 }, "b: # later\r\n  c: 2\r\na: 1\r\n"));
});
