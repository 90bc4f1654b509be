import assert from "node:assert/strict";
import { contextFieldsNamed, mayReadContext, pathsRead } from "../../server/src/vela/reads";

suite("what code may read", () => {
  test("is a path for each mention, up to the first computed step", () =>
    assert.deepEqual(pathsRead('a: context.x["y-z"].é[0].w + context[k] + parameter.p', "context"), [
      ["x", "y-z", "é"],
      [],
    ]));

  test("includes all below and above a path", () => {
    for (const text of ["context", "context.output", "context.output.status.ready", 'context["output"]'])
      assert.ok(mayReadContext(text, "output", "status"), text);
    for (const text of ["context.outputs", "context.output.spec", "mycontext.output", ""])
      assert.ok(!mayReadContext(text, "output", "status"), text);
  });

  test("leaves out a line of comment, but no string that looks like one", () => {
    const text = ' // context.a\nb: "http://\\(context.b)"\nc: #"""\n // \\#(context.c)\n """#';
    assert.deepEqual([...contextFieldsNamed(text)], ["b", "c"]);
  });
});
