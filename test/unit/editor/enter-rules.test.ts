import assert from "node:assert/strict";
import { enterRules } from "../../../client/src/authoring/enter-rules";

suite("Enter in KubeVela's YAML", () => {
  const linesBySpaces = {
    0: ["  image: a:1", "  - db", "  - http://a", "  # note:", "  // note:", "  - a: {", "  image: a # b:"],
    2: ["  properties:", "spec: ", '  "/a b":', "  a: &b # c", "  template: |-", "  - name: x", "- a: [b]"],
    4: ["  - properties:", "- script: |", "- a: # b"],
  };
  for (const [spaces, lines] of Object.entries(linesBySpaces))
    for (const text of lines)
      test(`${spaces} further after ${text}`, () =>
        assert.equal(enterRules.find(({ line }) => line.test(text))?.spaces ?? 0, Number(spaces)));
});
