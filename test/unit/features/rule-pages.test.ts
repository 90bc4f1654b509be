import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { pagesFolder, rulePages } from "../../../scripts/rule-pages";
import { allExplanations } from "../../../server/src/features/rules/all-explanations";
import { problemCodes } from "../../../server/src/base/codes";
import { diagnoseFile } from "../../../server/src/features/diagnostics";
import { projectOf } from "../../support/core";

suite("the pages of the diagnostics", () => {
  test("every code has one", () => {
    assert.deepEqual(
      allExplanations().map(({ code }) => code),
      problemCodes.toSorted(),
    );
  });

  test("docs/rules is what `npm run docs` writes", () => {
    const written = readdirSync(pagesFolder).map(
      (name) => [name, readFileSync(path.join(pagesFolder, name), "utf8").replaceAll("\r\n", "\n")] as const,
    );
    assert.deepEqual(new Map(written), rulePages());
  });

  for (const { code, example } of allExplanations().filter(({ example }) => example)) {
    test(`the example of ${code} gives it`, async () => {
      const { core, file } = projectOf(example!);
      const found = (await diagnoseFile(core, file)).map((each) => `${each.code}: ${each.message}`);
      assert.ok(
        found.some((each) => each.startsWith(`${code}:`)),
        found.join("\n") || "There is no diagnostic.",
      );
    });
  }
});
