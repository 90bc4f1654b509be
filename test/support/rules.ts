/** Checks one rule at a time, without the engine. */
import { applyEdits } from "../../server/src/base/edit";
import assert from "node:assert/strict";
import { parseCue } from "../../server/src/cue/syntax/parser";
import { problemOf, type Rule } from "../../server/src/features/rules/rule";
import { unitsOf } from "../../server/src/vela/analysis/unit";
import type { Options } from "../../server/src/vela/environment";
import type { VelaFile } from "../../server/src/vela/model";
import { projectOf } from "./core";
import { assertMarks, withoutMarks } from "./marks";

/** A text alone is `a.cue`, or `a.yaml` if it looks so. Of several files the last is under test. */
type Source = string | Record<string, string>;

function run(rule: Rule, source: Source, options: Options) {
  const files =
    typeof source === "string" ? { [/^apiVersion:/m.test(source) ? "a.yaml" : "a.cue"]: source } : source;
  const { unmarked, marks } = withoutMarks(files);
  const { workspace, file } = projectOf(unmarked, options);
  const units = unitsOf(file, workspace).filter(({ role }) => role !== "plain");
  return {
    file,
    marks,
    problems: [
      ...units.flatMap((unit) => [...rule.check(unit)].map((finding) => problemOf(rule, unit, finding))),
      ...file.definitions.flatMap((each) => [...(rule.checkDefinition?.(each, workspace) ?? [])]),
    ],
  };
}

/** The rule's findings must be exactly the marked ones; see marks.ts. */
export function checkRule(rule: Rule, source: Source, options: Options = {}) {
  const { file, marks, problems } = run(rule, source, options);
  assertMarks(file, problems, marks);
}

/** After the first finding's first fix, the text has `expected` in it, and the rule finds less. */
export function checkFix(rule: Rule, source: string, expected: string, options: Options = {}) {
  const { file, problems } = run(rule, source, options);
  assert.ok(problems[0]?.fixes?.[0], "There is no fix.");
  const fixed = applyEdits(file.source.text, problems[0].fixes[0].edits);
  assert.ok(fixed.includes(expected), `The fixed text is:\n${fixed}`);
  assert.equal(syntaxErrorCount(run(rule, fixed, options).file), 0, `The fix breaks the file:\n${fixed}`);
  assert.ok(run(rule, fixed, options).problems.length < problems.length, "The finding is still there.");
}

export function syntaxErrorCount({ language, source, problems, definitions }: VelaFile) {
  const pieces = definitions.flatMap(({ template, status }) => [template, ...Object.values(status)]);
  const texts = [language === "cue" ? source : undefined, ...pieces].flatMap((each) => each?.text ?? []);
  return (
    problems.filter(({ code }) => code === "syntax-error").length +
    texts.flatMap((text) => parseCue(text).errors).length
  );
}
