import assert from "node:assert/strict";
import type { Symptom } from "../../../server/src/base/symptom";
import { faultsOf } from "../../../server/src/cue/engine/faults";
import { symptomOf } from "../../../server/src/cue/engine/symptom";
import { engine } from "../../support/engine";

function symptomsOf(expression: string) {
  const imports = ["strconv", "strings"].filter((name) => expression.includes(`${name}.`));
  const text = `${imports.map((name) => `import "${name}"\n`).join("")}a: ${expression}`;
  return engine.run(async (cue) => {
    const { value } = await cue("compile", { name: "a", text });
    const { errors } = await cue("validate", { value: value!, concrete: true });
    return faultsOf(errors, "a").map(symptomOf);
  });
}

suite("the symptom of CUE's errors", () => {
  const cases: [string, Symptom | undefined][] = [
    ['{b: 1}["c"]', "absent-key"],
    ['{b: 1}.b["c"]', "not-indexable"],
    ["[1][2]", "bad-operand"],
    ["1 / 0", "bad-operand"],
    ['strings.Repeat("b", -1)', "failed-call"],
    ['strconv.Atoi("b")', "failed-parse"],
    ["1 & 2", "conflict"],
    ["(1 > 2) & true", "false-assertion"],
    ["1 & string", "mismatch"],
    ['"division by zero" & ("b" | "c")', "mismatch"],
    ["1 & >2", "out-of-bounds"],
    ['"b" & strings.MinRunes(2)', "out-of-bounds"],
    ["(1 | 2) + 1", "undecided"],
    ["string", "only-type"],
    ["int & >0", "only-bound"],
    ["{b!: int}", "unset-required"],
    ['error("no")', undefined],
  ];
  for (const [expression, symptom] of cases)
    test(expression, async () => assert.deepEqual(await symptomsOf(expression), [symptom]));
});
