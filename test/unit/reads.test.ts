import assert from "node:assert/strict";
import { contextFieldsNamed, mayReadContext, readableBy } from "../../server/src/vela/reads";

suite("what code may read", () => {
  const output = { spec: { replicas: 2, paused: true }, status: { list: [{ a: 1, b: 2 }], none: null } };
  const context = { name: "web", output };
  const cases = {
    'message: "hello"': {},
    'message: "\\(context.name) \\(context.output.spec.replicas)"': {
      name: "web",
      output: { spec: { replicas: 2 } },
    },
    "a: context.output.spec.absent != _|_": { output: { spec: {} } },
    "a: context.output.status.list[0].a, b: context.output.status.none.x": {
      output: { status: output.status },
    },
    "a: context.output.spec.replicas, b: len(context.output.spec)": { output: { spec: output.spec } },
    'a: context.output["spec"].replicas': { output: { spec: { replicas: 2 } } },
    "a: context.output[key].replicas": { output },
    'a: context.output."spec".replicas': { output },
    "a: context.output.\n  spec": { output },
    "let all = context\na: all.name": context,
    "context: name: string": context,
  };
  for (const [code, expected] of Object.entries(cases))
    test(JSON.stringify(code), () => assert.deepEqual(readableBy(code, "context", context), expected));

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
