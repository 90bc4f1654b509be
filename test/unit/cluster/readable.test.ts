import assert from "node:assert/strict";
import { readableBy } from "../../../server/src/cluster/live/readable";

suite("what status blocks can read", () => {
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
    'a: context.output["spec"].replicas': { output },
    'a: context.output."spec".replicas': { output },
    "a: context.output.\n  spec": { output },
    "let all = context\na: all.name": context,
    "context: name: string": context,
  };
  for (const [code, expected] of Object.entries(cases))
    test(JSON.stringify(code), () => assert.deepEqual(readableBy(code, "context", context), expected));
});
