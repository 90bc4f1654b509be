import assert from "node:assert/strict";
import { standardMember, standardPackages } from "../../../server/src/cue/stdlib";
import { parseCue } from "../../../server/src/cue/syntax/parser";

suite("the standard library's description", () => {
  const members = [...standardPackages().values()].flatMap(({ members }) => members);

  test("has nested packages, and no tasks", () => {
    const paths = ["strings", "encoding/json", "tool", "tool/exec"];
    assert.deepEqual(
      paths.filter((path) => standardPackages().has(path)),
      ["strings", "encoding/json"],
    );
  });

  test("gives each function a comment and named parameters", () => {
    const functions = members.filter((member) => member.kind === "function");
    assert.ok(functions.length > 200);
    assert.deepEqual(
      functions.filter(({ doc, parameters }) => !doc || parameters.some(({ name }) => !/^\w+$/.test(name))),
      [],
    );
  });

  test("writes every type and value as CUE", () => {
    const texts = members.flatMap((member) =>
      member.kind === "constant"
        ? member.value
        : [member.result, ...member.parameters.map(({ type }) => type)],
    );
    assert.deepEqual(
      texts.filter((text) => parseCue(`a: ${text}`).errors.length > 0),
      [],
    );
  });

  test("has the members that are written in CUE", () =>
    assert.match(standardMember("list", "Ascending").doc, /increasing order/));
});
