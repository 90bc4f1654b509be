import assert from "node:assert/strict";
import { applyEdits } from "../../../server/src/base/edit";
import { silencing } from "../../../server/src/features/silencing";
import { definition } from "../../support/language";
import { requestAt } from "../../support/navigation";

const directive = "// vela-ls: unknown-parameter=off";

function silenced(marked: string) {
  const [file, offset, workspace] = requestAt(marked);
  const fix = silencing(file, "unknown-parameter", offset, workspace);
  return fix && applyEdits(file.source.text, fix.edits);
}

suite("turning a diagnostic off", () => {
  test("goes at the end of its line", () => {
    for (const [line, rest] of [
      ["a: $0b", ""],
      ["a: $0b: {", "\n}"],
      ["if $0b {", "\n}"],
      ["a: $0[...{", "\n}]"],
      ["let a = $0{", "\n}"],
    ])
      assert.equal(silenced(line + rest), `${line.replace("$0", "")} ${directive}${rest}`);
  });

  test("joins the line's comment, but no string that looks like one", () => {
    assert.equal(
      silenced("a: $0b // vela-ls: unused-import -- why"),
      "a: b // vela-ls: unused-import, unknown-parameter=off -- why",
    );
    assert.equal(silenced('a: $0b + " // vela-ls: c"'), `a: b + " // vela-ls: c" ${directive}`);
  });

  test("goes above a field's comments where KubeVela's formatter would misplace it", () => {
    for (const [line, rest] of [
      ["a: *{", "} | null"],
      ["a: [for c in b {", "}]"],
    ])
      assert.equal(
        silenced(`x: {\n\t// +usage=A\n\t$0${line}\n\t${rest}\n}`),
        `x: {\n\t${directive}\n\t// +usage=A\n\t${line}\n\t${rest}\n}`,
      );
  });

  test("is not offered where neither place is safe", () => {
    assert.equal(silenced("a: [\n\tfor c in $0b {\n\t},\n]"), undefined);
    assert.equal(silenced(definition("parameter: {\n$0a: *{\n} | null\n}")), undefined);
  });
});
